import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { stripVTControlCharacters } from 'node:util';

export const GENERATED_SETS = {
  corpus: 'the corpus',
  collected: 'further outputs, used in writing the rules',
  'further-tools': 'outputs of tools that the rules were not written for',
};

/** The cases in a folder, absolute or under bench/, in the format that bench/corpus/README.md describes; none if it is absent. */
export function casesIn(name) {
  const folder = resolve(fileURLToPath(new URL('.', import.meta.url)), name);
  const ids = existsSync(folder) ? readdirSync(folder).filter((id) => existsSync(join(folder, id, 'case.json'))) : [];
  const read = (id, file) => readFileSync(join(folder, id, file), 'utf8');
  return ids.map((id) => ({ id, ...JSON.parse(read(id, 'case.json')), text: read(id, 'output.txt') }));
}

/** The cases in the folder that a variable names; none if it is not set. */
export function outsideCases(variable) {
  const folder = process.env[variable];
  const cases = folder ? casesIn(resolve(folder)) : [];
  if (folder && cases.length === 0) throw new Error(`${variable}: ${folder} holds no cases.`);
  return cases;
}

export const folded = (text) => stripVTControlCharacters(text).replace(/\s+/g, ' ');

export function lostNeedles({ needles }, shown) {
  const haystack = folded(shown);
  return needles.filter((needle) => !haystack.includes(folded(needle)));
}
