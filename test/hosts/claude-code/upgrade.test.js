import { delimiter, dirname, join } from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { ROOT } from '../../../scripts/build-bundles.mjs';
import { noisyLog } from '../../support/claude-code.js';
import { drive } from './drive.js';
import { release } from './release.js';

const FIRST_RELEASE = '54fcd3c';
/** A shallow clone, or a copy with no history, has no earlier release to upgrade from. */
const hasHistory = !(await execa({ cwd: ROOT, reject: false })`git cat-file -e ${FIRST_RELEASE}`).failed;

const WAYS = {
  npm: {
    install: 'npm install -g . && spillway install claude-code',
    upgrade: 'npm install -g --install-links . && spillway install claude-code',
  },
  'the marketplace': {
    install: '{{claude}} plugin marketplace add ./ && {{claude}} plugin install spillway@spillway',
    upgrade: '{{claude}} plugin update spillway@spillway',
  },
};
const make = (target) => ({ tool: 'Bash', input: { command: `make ${target}` } });
const DONE = { text: 'Done.' };

test.skipIf(!hasHistory).each(Object.keys(WAYS))(
  'after an upgrade from the first release through %s, a resumed session keeps what was stored',
  async (way) => {
    const { root, repository } = await release(FIRST_RELEASE);
    const bin = join(root, 'global/bin');
    const at = (commit, line) => `cd '${repository}' && git checkout -q ${commit} && ${line} || exit`;
    const run = await drive({
      pluginDir: [],
      timeoutMs: 120_000,
      env: {
        PATH: [bin, dirname(process.execPath), '/usr/bin', '/bin'].join(delimiter),
        npm_config_prefix: dirname(bin),
        npm_config_offline: 'true',
      },
      files: {
        Makefile: 'one:\n\t@echo $@; cat run.txt\nthree:\n\t@cat run.txt run.txt run.txt; echo the ending; exit 3\n',
        'run.txt': noisyLog(500),
      },
      settings: { permissions: { allow: ['Bash(make:*)'] } },
      setup: [
        at('main~', WAYS[way].install),
        `cd {{project}}; node '${repository}/hooks/dist/cli.cjs' memory save deploys 'Deploys are on Tuesdays.' -p critical`,
      ].join('\n'),
      prompt: ['Before', { bash: at('main', WAYS[way].upgrade) }, { restart: true }, 'After'],
      steps: [
        ...[make('one'), DONE],
        make('three'),
        { tool: 'Bash', input: { command: { from: '(spillway show \\w{8})' } } },
        { tool: 'mcp__spillway__fetch', input: { id: { from: '\\[spillway (\\w+):' }, lines: '7' } },
        DONE,
      ],
    });
    const [before, failed, shown, fetched] = run.toolResults;
    for (const { seen } of [before, failed]) expect(seen).toMatch(/\[spillway \w{8}: /);
    expect(failed.seen).toContain('the ending');
    expect(shown).toMatchObject({ prompted: false, seen: expect.stringContaining('totals the cart') });
    expect(fetched.seen).toContain('totals the cart');
    expect(run.sent.at(-1)).toContain('Deploys are on Tuesdays.');
    expect((await run.cli(['list', '--json'])).stdout).toContain('make one');
    expect((await run.cli(['doctor', 'claude-code'], { PATH: dirname(process.execPath) })).stdout).toMatch(
      /the mod ran in the last session.*no hook errors/s,
    );
  },
);
