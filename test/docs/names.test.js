import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { ROOT } from '../../scripts/build-bundles.mjs';
import { SETTING_NAMES } from '../../src/config/schema.ts';
import { makeCli } from '../../src/entry/tables/commands.ts';
import { PAGES, pageText } from '../support/manual.js';

const found = (page, pattern) => [...pageText(page).matchAll(pattern)].map(([, text]) => text);
const anchorsIn = (page) =>
  found(page, /^#+ (.*)/gm).map((heading) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .replaceAll(' ', '-'),
  );

test.each([...PAGES, 'CONTRIBUTING.md', 'artifacts.example/README.md', 'bench/corpus/README.md'])(
  'every link in %s leads somewhere',
  (page) => {
    const broken = found(page, /\]\((?!https:)([^)]+)\)/g).filter((link) => {
      const [file, anchor] = link.split('#');
      const target = file ? join(dirname(page), file) : page;
      return !existsSync(join(ROOT, target)) || (anchor && !anchorsIn(target).includes(anchor));
    });
    expect(broken).toEqual([]);
  },
);

test('every command and grouped setting that the prose names exists', async () => {
  const commands = (await makeCli()).definitions().map(({ path }) => path.split(' ')[1]);
  const groups = new Set(SETTING_NAMES.filter((name) => name.includes('.')).map((name) => name.split('.')[0]));
  const named = (pattern) => PAGES.flatMap((page) => found(page, pattern));
  const settings = named(/`(\w+\.\w+)[`:]/g).filter((name) => groups.has(name.split('.')[0]));
  expect(SETTING_NAMES).toEqual(expect.arrayContaining(settings));
  expect(commands).toEqual(expect.arrayContaining(named(/`spillway ([a-z]+)/g)));
});
