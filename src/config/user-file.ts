import { readFileSync, statSync } from 'node:fs';
import { type JSONVisitor, parse, printParseErrorCode, visit } from 'jsonc-parser';
import { clipped } from '../core/lines.ts';
import { hasCode, UserError } from '../core/user-error.ts';

const MAX_USER_FILE_BYTES = 1_000_000;
const MAX_DEPTH = 100;
const AS_PEOPLE_WRITE = { allowTrailingComma: true, allowEmptyContent: true };

/** Reads a file that a person wrote or saved, without its byte-order mark. */
export function readUserText(path: string, maxBytes: number = MAX_USER_FILE_BYTES): string {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats) throw new UserError(`${path}: no such file.`);
  if (!stats.isFile()) throw new UserError(`${path}: this is not a regular file.`);
  if (stats.size > maxBytes) throw new UserError(`${path}: ${stats.size} bytes is over the limit of ${maxBytes}.`);
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(readFileSync(path));
  } catch (error) {
    if (!hasCode(error, 'ERR_ENCODING_INVALID_ENCODED_DATA')) throw error;
    throw new UserError(`${path}: this is not UTF-8 text. Save it with the UTF-8 encoding.`);
  }
}

/** Walks the text for the first thing wrong with it. A name given twice counts, as either value might be the one meant. */
function checkJson(text: string, place: string): void {
  const open: Set<string>[] = [];
  const refuse = (line: number, cause: string): never => {
    throw new UserError(`${place}: line ${line + 1} ${cause}.`);
  };
  const enter = (_offset: number, _length: number, line: number): void => {
    if (open.push(new Set()) > MAX_DEPTH) refuse(line, `is nested more than ${MAX_DEPTH} deep`);
  };
  const leave = (): void => void open.pop();
  const visitor: JSONVisitor = {
    onObjectBegin: enter,
    onArrayBegin: enter,
    onObjectEnd: leave,
    onArrayEnd: leave,
    onObjectProperty(name, _offset, _length, line) {
      if (open.at(-1)?.has(name)) refuse(line, `gives ${JSON.stringify(clipped(name, 60))} a second time`);
      open.at(-1)?.add(name);
    },
    onError(code, _offset, _length, line, column) {
      const cause = printParseErrorCode(code).replace(/\B[A-Z]/g, ' $&');
      refuse(line, `is not valid JSON (${cause.toLowerCase()} at column ${column + 1})`);
    },
  };
  visit(text, visitor, AS_PEOPLE_WRITE);
}

/** Parses JSON as people write it, with comments and trailing commas. A text with no value gives undefined. */
export function parseUserJson(text: string, place: string): unknown {
  checkJson(text, place);
  return parse(text, [], AS_PEOPLE_WRITE);
}

export function readUserJson(path: string, maxBytes?: number): unknown {
  return parseUserJson(readUserText(path, maxBytes), path);
}
