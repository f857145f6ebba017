import { readFileSync, statSync } from 'node:fs';
import { type ParseError, parse, printParseErrorCode } from 'jsonc-parser';
import { hasCode, UserError } from '../core/user-error.ts';

const MAX_USER_FILE_BYTES = 1_000_000;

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

/** Parses JSON as people write it, with comments and trailing commas. A text with no value gives undefined. */
export function parseUserJson(text: string, place: string): unknown {
  const errors: ParseError[] = [];
  const value: unknown = parse(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  const [first] = errors;
  if (!first) return value;
  const line = text.slice(0, first.offset).split('\n').length;
  const cause = printParseErrorCode(first.error)
    .replace(/\B[A-Z]/g, ' $&')
    .toLowerCase();
  const found = text.slice(first.offset, first.offset + Math.min(first.length, 30));
  throw new UserError(`${place}: line ${line} is not valid JSON (${cause}${found && ` at ${found}`}).`);
}

export function readUserJson(path: string, maxBytes?: number): unknown {
  return parseUserJson(readUserText(path, maxBytes), path);
}
