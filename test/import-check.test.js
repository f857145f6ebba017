import { expect, test } from 'vitest';
import { importFaults } from '../scripts/check-imports.mjs';

const importing = (...names) => names.map((name) => `import { a } from '${name}';\n`).join('');

test('imports may run down the rows, one way along a row, within a host and into its kit', () => {
  const sources = {
    'entry/tables/hosts.ts': "const load = () => import('../../hosts/codex/codec.ts');",
    'cli/main.ts': importing('../hosts/kit/settings-edit.ts', '../../package.json'),
    'hosts/codex/codec.ts': importing('./after-shell.ts', '../kit/payload.ts', '../../core/events.ts'),
    'memory/items.ts': importing('../skills/store.ts'),
    'shell/parse.ts': importing('unbash'),
  };
  expect(importFaults(sources)).toEqual([]);
});

test.each([
  ['analytics/scan.ts', importing('../hosts/codex/codec.ts'), 'only entry/ may import a host'],
  ['cli/main.ts', importing('../hosts/codex/setup.ts'), 'only entry/ may import a host'],
  ['hosts/gemini/codec.ts', importing('../codex/codec.ts'), 'only entry/ may import a host'],
  ['hosts/kit/payload.ts', importing('../codex/codec.ts'), 'only entry/ may import a host'],
  ['memory/recall.ts', importing('../hosts/kit/payload.ts'), 'hosts/ is above memory/'],
  ['core/events.ts', "import type {\n  Runtime,\n} from '../config/runtime.ts';", 'config/ is above core/'],
  ['store/files.ts', "await import(\n  '../cli/table.ts'\n);", 'cli/ is above store/'],
  ['store/files.ts', "export { table } from '../cli/table.ts';", 'cli/ is above store/'],
  ['rules/policy.ts', importing('unbash'), 'only shell/ may import the bash parser'],
  ['utils/misc.ts', '', 'its folder is in no row'],
])('%s with %j is refused', (file, text, reason) => {
  expect(importFaults({ [file]: text })).toEqual([expect.stringContaining(reason)]);
});

test('a cycle of folders is named link by link, though no file is in a cycle', () => {
  const faults = importFaults({
    'config/a.ts': importing('../shell/x.ts'),
    'shell/b.ts': importing('../reduce/x.ts'),
    'reduce/c.ts': importing('../config/x.ts', '../search/x.ts'),
  });
  expect(faults).toEqual([
    'src/config/a.ts imports shell/x.ts: config/ and shell/ are in a cycle',
    'src/shell/b.ts imports reduce/x.ts: shell/ and reduce/ are in a cycle',
    'src/reduce/c.ts imports config/x.ts: reduce/ and config/ are in a cycle',
  ]);
});
