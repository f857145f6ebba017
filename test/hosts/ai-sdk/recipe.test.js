import { cpSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { ROOT } from '../../../scripts/build-bundles.mjs';
import { PLUGIN } from '../../support/build-plugin.js';
import { blocksIn } from '../../support/manual.js';
import { sandbox } from '../../support/sandbox.js';
import { installClient } from '../support/client.js';
import { node24 } from '../support/node-24.js';

test('the manual’s recipe type-checks, shows a preview, fetches from it, and repeats it in a later turn', async () => {
  const { project, env, write } = sandbox();
  const modules = await installClient(new URL('.', import.meta.url));
  cpSync(PLUGIN, join(project, 'node_modules/spillway/hooks'), { recursive: true });
  cpSync(join(ROOT, 'package.json'), join(project, 'node_modules/spillway/package.json'));
  for (const name of ['ai', 'zod']) symlinkSync(join(modules, name), join(project, 'node_modules', name));
  cpSync(new URL('agent.js', import.meta.url), join(project, 'agent.js'));
  write(join(project, 'package.json'), '{ "type": "module" }');
  write(join(project, 'recipe.ts'), blocksIn('docs/library.md', 'ts')[0]);
  const options = { cwd: project, env, extendEnv: false };
  const strictly = ['--strict', '--noEmit', '--skipLibCheck', '--module', 'nodenext', 'recipe.ts'];
  await execa(join(ROOT, 'node_modules/.bin/tsc'), strictly, options);

  const { isKeptWhole, sent } = JSON.parse((await execa(await node24(), ['agent.js'], options)).stdout);
  const [, [preview], [, fetched], [replayed]] = sent;
  expect(isKeptWhole).toBe(true);
  expect(preview).toEqual({
    type: 'error-text',
    value: expect.stringMatching(/^\[spillway .*read_more\].*3 cents short/s),
  });
  expect(preview.value).not.toContain('ok 400 ');
  expect(fetched.value).toContain('ok 400 - adds item\nok 401 - adds item');
  expect(replayed).toEqual(preview);
});
