import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { stripVTControlCharacters } from 'node:util';

/** The cases in a folder under bench/, in the format that bench/corpus/README.md describes; none if it is absent. */
export function casesIn(name) {
  const folder = new URL(`${name}/`, import.meta.url);
  const ids = existsSync(folder)
    ? readdirSync(folder).filter((id) => existsSync(new URL(`${id}/case.json`, folder)))
    : [];
  const read = (id, file) => readFileSync(new URL(`${id}/${file}`, folder), 'utf8');
  return ids.map((id) => ({ id, ...JSON.parse(read(id, 'case.json')), text: read(id, 'output.txt') }));
}

const folded = (text) => stripVTControlCharacters(text).replace(/\s+/g, ' ');

export function lostNeedles({ needles }, shown) {
  const haystack = folded(shown);
  return needles.filter((needle) => !haystack.includes(folded(needle)));
}
