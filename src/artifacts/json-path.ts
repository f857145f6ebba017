import { JSONPathError, type JSONValue, jsonpath } from 'json-p3';
import { clipped } from '../core/lines.ts';
import { plainText } from '../core/terminal-text.ts';
import { messageOf, UserError } from '../core/user-error.ts';
import { withinPatternDeadline } from '../search/grep.ts';
import type { Artifact } from './artifact-file.ts';

const STRING_OR_LONG_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"|(-?\d[\d.]{15,}(?:[eE][+-]?\d+)?)/g;
const QUOTED_NUMBER = /"\\u0000number ([-+.\deE]+)"/g;
/** `$..*` on nested data repeats each value once for every level above it. */
const MAX_VALUES_CHARS = 100_000_000;

/** The artifact as one document. JSON Lines become an array. */
function documentOf({ id, lines }: Artifact): { text: string; value: JSONValue } {
  const rows = lines.map(plainText).filter((line) => line.trim() !== '');
  const parsed = (text: string): { text: string; value: JSONValue } => ({ text, value: JSON.parse(text) });
  try {
    return parsed(rows.join('\n').trim());
  } catch (error) {
    try {
      return parsed(`[${rows.join(',')}]`);
    } catch {
      throw new UserError(`Artifact ${id} is not JSON (${clipped(messageOf(error), 120)}). Use grep or lines.`);
    }
  }
}

/** A double would round an id of 16 digits or more, so values are printed from a copy that has such numbers as text. */
function withExactNumbers(text: string): JSONValue {
  return JSON.parse(text.replace(STRING_OR_LONG_NUMBER, (all, number) => (number ? `"\\u0000number ${number}"` : all)));
}

/** The values at a JSONPath, each as one line of JSON. The leading `$` may be left out, as in jq. */
export function valuesAt(artifact: Artifact, path: string): { place: string; json: string }[] {
  const { text, value } = documentOf(artifact);
  const exact = /[\d.]{16}/.test(text) ? withExactNumbers(text) : value;
  const query = path
    .trim()
    .replace(/^(?=[.[])/, '$')
    .replace(/^(?!\$)/, '$.');
  let chars = 0;
  try {
    return withinPatternDeadline(() =>
      Array.from(jsonpath.lazyQuery(query, value), (node) => {
        const found = node.location.reduce((parent, key) => Reflect.get(Object(parent), key), exact);
        const json = JSON.stringify(found).replace(QUOTED_NUMBER, '$1');
        chars += json.length;
        if (chars > MAX_VALUES_CHARS) throw new UserError('That path selects over 100 MB. Narrow it.');
        return { place: node.getPath(), json };
      }),
    );
  } catch (error) {
    if (!(error instanceof JSONPathError)) throw error;
    throw new UserError(`The path is not a JSONPath such as $.items[0].name: ${clipped(error.message, 120)}`);
  }
}
