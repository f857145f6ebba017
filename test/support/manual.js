import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from '../../scripts/build-bundles.mjs';

export const PAGES = [
  'README.md',
  ...readdirSync(join(ROOT, 'docs'))
    .filter((name) => name.endsWith('.md'))
    .map((name) => `docs/${name}`),
];

export const pageText = (page) => readFileSync(join(ROOT, page), 'utf8');

/** The contents of a page's code blocks in one language. */
export const blocksIn = (page, language) =>
  [...pageText(page).matchAll(/^```(\w*)\n(.*?)^```$/gms)]
    .filter(([, its]) => its === language)
    .map(([, , code]) => code);

/** The lines that a page tells the reader to type. */
export const commandsIn = (page) => blocksIn(page, 'sh').flatMap((block) => block.trim().split('\n'));
