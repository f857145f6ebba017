import { randomUUID } from 'node:crypto';
import { cpSync, existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { describe, expect, test } from 'vitest';
import { PLUGIN } from '../../support/build-plugin.js';
import { claudeCode, idIn, noisyLog } from '../../support/claude-code.js';
import { sandbox } from '../../support/sandbox.js';
import { CLIENTS, drive } from './drive.js';

const SERVER = fileURLToPath(new URL('bulk-server.mjs', import.meta.url));
const MEGABYTE_LOG = noisyLog(22_000);
const FILES = { 'big.txt': MEGABYTE_LOG, 'run.log': noisyLog(500), 'check.sh': 'cat "$1"; exit "$2"', 'sub/keep': '' };
const ALLOWED = { permissions: { allow: ['Bash(sh check.sh:*)', 'mcp__bulk__dump'] } };
const THE_ERROR = 'Error: ledger drifted by 3 cents';
const THE_ENDING = 'run finished, see above';

const bash = (command) => ({ tool: 'Bash', input: { command } });
const commandHook = (command) => [{ matcher: 'Bash', hooks: [{ type: 'command', command }] }];
const outcome = ({ prompted, isError, seen }) => ({ prompted, isError, seen });

describe.each(Object.values(CLIENTS))('%s', (client) => {
  const hasMods = client === CLIENTS.current;

  test('large results are shortened and recoverable, from a plugin folder with spaces in its path', async () => {
    const box = sandbox();
    const pluginDir = join(box.root, 'Test User', 'plug in é');
    cpSync(PLUGIN, pluginDir, { recursive: true });
    const { toolResults, cli, root } = await drive(
      {
        pluginDir,
        files: { ...FILES, 'long.log': noisyLog(1200) },
        settings: ALLOWED,
        args: [
          '--allowedTools',
          'Grep,Glob',
          '--mcp-config',
          JSON.stringify({ mcpServers: { bulk: { command: 'node', args: [SERVER] } } }),
        ],
        steps: [
          bash('sh check.sh big.txt 0'),
          bash('sh check.sh big.txt 3'),
          { tool: 'mcp__bulk__dump', input: {} },
          { tool: 'Read', input: { file_path: '{{project}}/long.log' } },
          { tool: 'Grep', input: { pattern: '.', path: 'run.log', output_mode: 'content', head_limit: 0 } },
        ],
      },
      client,
    );
    const [success, failure, mcp, read, grep] = toolResults;
    const textOf = (result) => (hasMods ? result.seen : `${result.seen}\n${result.alongside}`);
    for (const result of toolResults) {
      expect(textOf(result)).toContain(THE_ERROR);
      expect(textOf(result)).toContain(THE_ENDING);
      expect(result.prompted).toBe(false);
    }
    for (const log of [success, read, ...(hasMods ? [failure] : [])]) expect(log.chars).toBeLessThan(6000);
    for (const answer of [mcp, grep]) expect(answer.chars).toBeLessThan(12_000);
    expect([success.isError, failure.isError]).toEqual([false, true]);
    expect(failure.seen).toMatch(/^Exit code 3\n/);
    const stored = async (result) => (await cli(['show', idIn(textOf(result)), '--raw'])).stdout;
    expect(await stored(success)).toBe(MEGABYTE_LOG);
    expect(await stored(failure)).toBe(MEGABYTE_LOG);
    expect(await stored(mcp)).toBe(noisyLog(1800));
    expect(readdirSync(join(root, 'tmp'), { recursive: true }).filter((name) => name.includes('spillway-'))).toEqual(
      [],
    );
  });

  test('hidden lines come back in one step, with no prompt and no second preview', async () => {
    const box = sandbox();
    const session = randomUUID();
    const id = idIn((await box.hook('claude-code', claudeCode(box, session).bash('make', MEGABYTE_LOG))).stdout);
    const steps = [
      bash(`spillway show ${id} --lines 400-700`),
      bash('spillway search "why did the ledger drift"'),
      { tool: 'Read', input: { file_path: join(box.home, 'artifacts', `${id}.json`), offset: 400, limit: 301 } },
      ...(hasMods ? [bash(`cd sub && spillway show ${id} --grep drifted | head -n 5`)] : []),
    ];
    const refused = [bash(`spillway show ${id}; touch made`), bash('spillway run -- touch made')];
    const { toolResults, root } = await drive(
      {
        files: FILES,
        env: { SPILLWAY_HOME: box.home },
        args: ['--session-id', session],
        steps: [...steps, ...refused],
      },
      client,
    );
    expect(toolResults.map(({ prompted }) => prompted)).toEqual([...steps.map(() => false), true, true]);
    const [shown, found, read] = toolResults;
    for (const line of MEGABYTE_LOG.split('\n').slice(399, 700))
      for (const { seen } of [shown, read]) expect(seen).toContain(line);
    expect(found.seen).toContain(THE_ERROR);
    expect(readdirSync(join(box.home, 'artifacts'))).toHaveLength(1);
    expect(readdirSync(join(root, 'project'), { recursive: true })).not.toContain('made');
  });

  test('a rule against our own commands still holds', async () => {
    const settings = { permissions: { deny: ['Bash(spillway show:*)'], ask: ['Bash(spillway search:*)'] } };
    const { toolResults } = await drive(
      { settings, steps: [bash('spillway show abc'), bash('spillway search abc')] },
      client,
    );
    expect(toolResults.map(({ prompted, isError }) => [prompted, isError])).toEqual([
      [false, true],
      [true, true],
    ]);
  });

  test('another hook’s replacement stands', async () => {
    const reply = {
      hookSpecificOutput: {
        hookEventName: 'PostToolUse',
        updatedToolOutput: { stdout: 'redacted', stderr: '', interrupted: false },
      },
    };
    const settings = { ...ALLOWED, hooks: { PostToolUse: commandHook(`echo '${JSON.stringify(reply)}'`) } };
    const { toolResults, home } = await drive(
      { files: FILES, settings, steps: [bash('sh check.sh run.log 0')] },
      client,
    );
    expect(toolResults[0].seen).toBe('redacted');
    expect(existsSync(join(home, 'artifacts'))).toBe(false);
  });

  test('keeping failed output changes no status, trace, trap or working directory', async () => {
    const commands = [
      'cd sub; false',
      'basename "$PWD"',
      'set -eux; exit 4',
      "trap 'echo mine' EXIT; exit 5",
      'sh -c "kill -TERM \\$\\$"',
      'cd sub',
      'basename "$PWD"',
    ];
    const scenario = { files: FILES, onPermissionPrompt: 'allow', steps: commands.map(bash) };
    const [ours, plain] = [await drive(scenario, client), await drive({ ...scenario, pluginDir: [] }, client)];
    const outcomes = ({ toolResults }) =>
      toolResults.map((result) => ({ ...outcome(result), seen: result.seen.replace(/\d{2,} Terminated/, '') }));
    expect(outcomes(ours)).toEqual(outcomes(plain));
  });
});

describe.each([CLIENTS.current])('the mod in %s', (client) => {
  test('shortens a failure that holds control characters, and a minified file', async () => {
    const files = { ...FILES, 'app.min.js': noisyLog(1200).replaceAll('\n', ';') };
    const steps = [
      bash(String.raw`sed 's/cart/\x00\x07\xff é/' big.txt; exit 2`),
      { tool: 'Read', input: { file_path: '{{project}}/app.min.js' } },
    ];
    const { toolResults } = await drive({ files, steps, onPermissionPrompt: 'allow' }, client);
    for (const { seen } of toolResults)
      expect([idIn(seen) !== undefined, seen.includes(THE_ENDING)]).toEqual([true, true]);
  });

  test('holds a command inside `spillway run` to the user’s rules', async () => {
    const permissions = { allow: ['Bash(spillway:*)'], ask: ['Bash(touch:*)'], deny: ['Bash(cat:*)'] };
    const commands = ['cat run.log', '"echo a; cat run.log"', 'touch made', 'sh check.sh sub/keep 0'];
    const steps = commands.map((command) => bash(`spillway run -- ${command}`));
    const scenario = { files: FILES, settings: { permissions }, steps };
    const { toolResults } = await drive(scenario, client);
    const fates = toolResults.map(({ prompted, isError }) => (prompted ? 'prompted' : isError ? 'denied' : 'ran'));
    expect(fates).toEqual(['denied', 'denied', 'prompted', 'ran']);
  });
});

test.each([
  ['moved to the background', {}],
  ['killed', { CLAUDE_CODE_DISABLE_BACKGROUND_TASKS: '1' }],
])('what a command printed survives its being %s at a timeout, under the cap too', async (_fate, env) => {
  const timed = (command) => ({ tool: 'Bash', input: { command, timeout: 2000 } });
  const { toolResults } = await drive({
    files: { 'a.txt': 'listening\n' },
    setup: 'mkfifo waiting',
    env,
    onPermissionPrompt: 'allow',
    steps: [timed("sh -c 'echo listening; sleep 4'"), timed('cat a.txt waiting'), timed('echo >waiting')],
  });
  for (const { seen } of toolResults.slice(0, 2)) expect(seen).toMatch(/^listening$/m);
});

test('under zsh a failure keeps its true ending too', async () => {
  const scenario = { files: FILES, settings: ALLOWED, env: { SHELL: '/usr/bin/zsh' }, onPermissionPrompt: 'allow' };
  const { toolResults } = await drive({
    ...scenario,
    steps: [bash('echo "zsh $ZSH_VERSION"'), bash('sh check.sh big.txt 3')],
  });
  expect(toolResults[0].seen).toMatch(/^zsh \d/);
  expect(toolResults[1]).toMatchObject({ isError: true, seen: expect.stringContaining(THE_ENDING) });
});

test('parallel failures each get their own output', async () => {
  const files = { ...FILES, 'other.txt': noisyLog(2000, 'other') };
  const { toolResults } = await drive({
    files,
    settings: ALLOWED,
    steps: [{ calls: [bash('cat big.txt missing'), bash('cat other.txt missing')] }],
    env: { SPILLWAY_EXEC_REWRITE_BACKEND: 'off' },
  });
  expect(toolResults.map(({ seen }) => /of (\d+) lines/.exec(seen)?.[1])).toEqual(['22002', '2002']);
});

test('with the mod, calls that need nothing start no process', async () => {
  const box = sandbox();
  const starts = join(box.root, 'starts');
  const counter = box.write(
    join(box.root, 'count.cjs'),
    `require('fs').appendFileSync(${JSON.stringify(starts)}, '.')`,
  );
  const source = 'export const a = 1;\n'.repeat(900);
  const startsFor = async (steps) => {
    box.write(starts, '');
    await drive({ files: { 'a.ts': source }, env: { NODE_OPTIONS: `--require ${counter}` }, steps });
    return readFileSync(starts, 'utf8').length;
  };
  const idle = await startsFor([]);
  expect(idle).toBeGreaterThan(0);
  expect(
    await startsFor([
      bash('echo hi'),
      bash('ls'),
      bash('false'),
      { tool: 'Read', input: { file_path: '{{project}}/a.ts' } },
    ]),
  ).toBe(idle);
});

test('what was sent is never altered in a later request', async () => {
  const steps = Array.from({ length: 10 }, (_, at) => bash(`sh check.sh run.log ${at % 2}`));
  const { requests } = await drive({ files: FILES, settings: ALLOWED, steps });
  const resultsIn = ({ body }) =>
    body.messages
      .flatMap(({ content }) => content)
      .filter(({ type }) => type === 'tool_result')
      .map(({ content }) => content);
  const histories = requests.filter(({ lane }) => lane === 'main').map(resultsIn);
  expect(histories).toEqual(histories.map((_, at) => histories.at(-1).slice(0, at)));
});

test('SPILLWAY_DISABLED=1 leaves the client as it is, and writes nothing', async () => {
  const { toolResults, home } = await drive({
    files: FILES,
    settings: ALLOWED,
    env: { SPILLWAY_DISABLED: '1' },
    steps: [bash('sh check.sh run.log 0')],
  });
  expect(toolResults[0].seen).toBe(noisyLog(500).trim());
  expect(existsSync(home)).toBe(false);
});
