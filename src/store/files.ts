import {
  appendFileSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { dirname } from 'node:path';
import * as z from 'zod/mini';
import { hasCode, UserError } from '../core/user-error.ts';

export const OWNER_ONLY_FILE = 0o600;
export const TEMPORARY_SUFFIX = '.tmp';

/** Node's own recursive `mkdir` reports a read-only disk as a missing folder. */
export function makeFolder(path: string): void {
  if (existsSync(path) || dirname(path) === path) return;
  makeFolder(dirname(path));
  try {
    mkdirSync(path, 0o700);
  } catch (error) {
    if (!hasCode(error, 'EEXIST')) throw error;
  }
}

/** The file appears whole or not at all, whenever the process dies. A large one may be given in parts. */
export function writeAtomically(
  path: string,
  content: string | Uint8Array | Generator<string>,
  mode: number = OWNER_ONLY_FILE,
): void {
  makeFolder(dirname(path));
  const temporary = `${path}.${process.pid}-${Math.random().toString(36).slice(2)}${TEMPORARY_SUFFIX}`;
  try {
    let flag = 'wx';
    for (const part of typeof content === 'string' || content instanceof Uint8Array ? [content] : content) {
      writeFileSync(temporary, part, { mode, flag });
      flag = 'a';
    }
    renameSync(temporary, path);
  } catch (error) {
    rmSync(temporary, { force: true });
    throw error;
  }
}

/** Runs a read of something that may never have been written, or that pruning may just have removed. */
export function ifPresent<Value>(read: () => Value): Value | undefined {
  try {
    return read();
  } catch (error) {
    if (hasCode(error, 'ENOENT')) return undefined;
    throw error;
  }
}

export function namesIn(folder: string): string[] {
  return ifPresent(() => readdirSync(folder)) ?? [];
}

export function parseRecord<Value>(text: string, schema: z.ZodMiniType<Value>): Value | undefined {
  try {
    return z.safeParse(schema, JSON.parse(text)).data;
  } catch {
    return undefined;
  }
}

/** Reads a JSON file of ours. Gives undefined when it is absent, and names it when it is damaged. */
export function readRecord<Value>(path: string, schema: z.ZodMiniType<Value>): Value | undefined {
  const text = ifPresent(() => readFileSync(path, 'utf8'));
  if (text === undefined) return undefined;
  const record = parseRecord(text, schema);
  if (record !== undefined) return record;
  throw new UserError(`${path} is damaged, or was written by a later Spillway. Run \`spillway doctor\`.`);
}

/** Reads a JSON file that can be derived again, so that a damaged one counts as absent. */
export function readDerived<Value>(path: string, schema: z.ZodMiniType<Value>): Value | undefined {
  return parseRecord(ifPresent(() => readFileSync(path, 'utf8')) ?? '', schema);
}

/** One write with a newline on both sides: a line torn by a kill then cannot take the next record with it. */
export function appendRecord(path: string, record: object): void {
  makeFolder(dirname(path));
  appendFileSync(path, `\n${JSON.stringify(record)}\n`, { mode: OWNER_ONLY_FILE });
}

export interface LogContents<Value> {
  records: Value[];
  /** Lines that were torn or are not records of this kind. */
  skipped: number;
}

export function readLog<Value>(path: string, schema: z.ZodMiniType<Value>): LogContents<Value> {
  const lines = (ifPresent(() => readFileSync(path, 'utf8')) ?? '').split('\n').filter((line) => line !== '');
  const records = lines.map((line) => parseRecord(line, schema)).filter((record) => record !== undefined);
  return { records, skipped: lines.length - records.length };
}
