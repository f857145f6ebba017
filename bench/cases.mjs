import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { stripVTControlCharacters } from 'node:util';

/** The cases in a folder, absolute or under bench/, in the format that bench/corpus/README.md describes; none if it is absent. */
export function casesIn(name) {
  const folder = resolve(fileURLToPath(new URL('.', import.meta.url)), name);
  const ids = existsSync(folder) ? readdirSync(folder).filter((id) => existsSync(join(folder, id, 'case.json'))) : [];
  const read = (id, file) => readFileSync(join(folder, id, file), 'utf8');
  return ids.map((id) => ({ id, ...JSON.parse(read(id, 'case.json')), text: read(id, 'output.txt') }));
}

export const folded = (text) => stripVTControlCharacters(text).replace(/\s+/g, ' ');

export function lostNeedles({ needles }, shown) {
  const haystack = folded(shown);
  return needles.filter((needle) => !haystack.includes(folded(needle)));
}
