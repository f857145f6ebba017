import { existsSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { noisyLog } from '../../support/claude-code.js';
import { drive } from './drive.js';
import { hasHistory, RELEASES, release } from './release.js';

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
const bash = (command) => ({ tool: 'Bash', input: { command } });
const make = (target) => bash(`make ${target}`);
const DONE = { text: 'Done.' };
const MEMORY = 'Deploys are on Tuesdays.';

/** Installs `version`, saves a memory, runs its `commands` and sends `prompts`. Then upgrades, and resumes the session. */
async function upgrade(version, way, { commands = [], prompts, files, steps }) {
  const { root, repository } = await release(RELEASES[version]);
  const bin = join(root, 'global/bin');
  const at = (commit, line) => `cd '${repository}' && git checkout -q ${commit} && ${line} || exit`;
  const spillway = (args) => `cd {{project}}; node '${repository}/hooks/dist/cli.cjs' ${args} || exit`;
  return drive({
    pluginDir: [],
    timeoutMs: 240_000,
    env: {
      PATH: [bin, dirname(process.execPath), '/usr/bin', '/bin'].join(delimiter),
      npm_config_prefix: dirname(bin),
      npm_config_offline: 'true',
    },
    files: {
      Makefile: 'one:\n\t@echo $@; cat run.txt\nthree:\n\t@cat run.txt run.txt run.txt; echo the ending; exit 3\n',
      'run.txt': noisyLog(500),
      ...files,
    },
    settings: { permissions: { allow: ['Bash(make:*)', 'Edit'] } },
    setup: [
      at('main~', WAYS[way].install),
      ...[`memory save deploys '${MEMORY}' -p critical`, ...commands].map(spillway),
    ].join('\n'),
    prompt: [...prompts, { bash: at('main', WAYS[way].upgrade) }, { restart: true }, 'After'],
    steps,
  });
}

async function expectHealthy(run) {
  const { stdout } = await run.cli(['doctor', 'claude-code'], { PATH: dirname(process.execPath) });
  expect(stdout).toMatch(/the mod ran in the last session.*no hook errors/s);
}

test.skipIf(!hasHistory).each(Object.keys(WAYS))(
  'after an upgrade from 0.1.0 through %s, a resumed session keeps what was stored',
  async (way) => {
    const run = await upgrade('0.1.0', way, {
      prompts: ['Before'],
      steps: [
        ...[make('one'), DONE],
        make('three'),
        bash({ from: '(spillway show \\w{8})' }),
        { tool: 'mcp__spillway__fetch', input: { id: { from: '\\[spillway (\\w+):' }, lines: '7' } },
        DONE,
      ],
    });
    const [before, failed, shown, fetched] = run.toolResults;
    for (const { seen } of [before, failed]) expect(seen).toMatch(/\[spillway \w{8}: /);
    expect(failed.seen).toContain('the ending');
    expect(shown).toMatchObject({ prompted: false, seen: expect.stringContaining('totals the cart') });
    expect(fetched.seen).toContain('totals the cart');
    expect(run.sent.at(-1)).toContain(MEMORY);
    expect((await run.cli(['list', '--json'])).stdout).toContain('make one');
    await expectHealthy(run);
  },
);

test.skipIf(!hasHistory).each(Object.keys(WAYS))(
  'after an upgrade from 0.2.0 through %s, a swept session leads to its text, and memories and settings hold',
  async (way) => {
    const orders = Array.from({ length: 300 }, (_, at) => `order ${at + 1} before the migration`).join('\n');
    const stub = { from: '(\\[spillway \\w{8}: swept [^\\]]*orders[^\\]]*\\])' };
    const run = await upgrade('0.2.0', way, {
      commands: ['settings set longSessions.keepRecent 2', "settings set leaveAlone 'make one'"],
      files: { 'orders.txt': orders },
      prompts: ['Before', '/compact spillway:sweep', { bash: "echo 'migrated' > orders.txt" }],
      steps: [
        ...[bash('cat orders.txt'), bash('echo one'), bash('echo two'), DONE],
        { tool: 'mcp__spillway__fetch', input: { id: { from: '(\\w{8}): swept [^\\]]*orders' } } },
        { tool: 'Write', input: { file_path: '{{project}}/copy.txt', content: stub } },
        make('one'),
        DONE,
      ],
    });
    const resumed = JSON.stringify(run.requests.filter(({ lane }) => lane === 'main')[4].body.messages);
    expect(resumed).toMatch(/\[spillway \w{8}: swept [^\]]*orders/);
    expect(resumed).not.toContain('order 200 before');
    const [fetched, written, leftAlone] = run.toolResults.slice(3);
    expect(fetched.seen).toContain(orders);
    expect(written.seen).toContain('repeat this call unchanged');
    expect(existsSync(join(run.root, 'project/copy.txt'))).toBe(false);
    expect(leftAlone.seen).toBe(`one\n${noisyLog(500)}`.trimEnd());
    expect(run.sent.at(-1)).toContain(MEMORY);
    await expectHealthy(run);
  },
);
