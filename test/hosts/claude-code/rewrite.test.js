import { describe, expect, test } from 'vitest';
import { FAKE_RTK } from '../../support/fake-rtk.js';
import { CLIENTS, drive } from './drive.js';

const FILTERED = '(filtered by rtk)';
const GUARD = `#!/bin/sh
case "$(cat)" in *'"command":"cat guarded.txt"'*) echo 'stopped by the guard' >&2; exit 2 ;; esac
`;

const PROJECT = {
  files: {
    'a.txt': 'one\ntwo\n',
    'src/b.txt': 'three\n',
    'guarded.txt': 'guarded\n',
    'private.txt': 'private\n',
    'tools/rtk': FAKE_RTK,
    'tools/guard': GUARD,
  },
  setup: `chmod +x tools/*; mv tools {{home}}/; mkdir many; (cd many; seq 300 | xargs touch)
    git init -q; git add .; git -c user.name=dev -c user.email=dev@example.test commit -qm first`,
};
const WITH_RTK = { SPILLWAY_EXEC_REWRITE_RTK_BINARY: '{{home}}/tools/rtk' };
const WITHOUT_RTK = { SPILLWAY_EXEC_REWRITE_BACKEND: 'head' };

const stepsOf = (commands) => [...commands.map((command) => ({ tool: 'Bash', input: { command } })), { text: 'done' }];

/** What the user and the model met at each step, without what differs from run to run or is RTK's to add. */
async function outcomes(commands, scenario, client) {
  const { toolResults, root } = await drive({ ...PROJECT, steps: stepsOf(commands), ...scenario }, client);
  expect(toolResults).toHaveLength(commands.length);
  return toolResults.map(({ seen, isError, prompted }, at) => ({
    command: commands[at],
    isError,
    prompted,
    seen: seen.replaceAll(root, '').replace(`${FILTERED}\n`, '').replace(FILTERED, '(Bash completed with no output)'),
  }));
}

describe.each(Object.entries(CLIENTS))('the %s client', (_name, client) => {
  const hasMods = client === CLIENTS.current;

  test.runIf(hasMods)('uses RTK where it is faithful, caps what runs away, and runs the rest as typed', async () => {
    const env = { ...WITH_RTK, SPILLWAY_CAPTURE_MAX_LINES: '400' };
    const steps = stepsOf(['git status', 'git log --format=%s', 'find many', 'ls many', 'seq 99999999999']);
    const { toolResults } = await drive({ ...PROJECT, env, steps }, client);
    const [filtered, history, walk, whole, stopped] = toolResults;
    expect(filtered).toMatchObject({ seen: expect.stringContaining(FILTERED), isError: false });
    expect(history).toMatchObject({ seen: 'first', isError: false });
    expect([walk.seen.split('\n').length, walk.isError]).toEqual([301, false]);
    expect(whole.seen.split('\n')).toHaveLength(300);
    expect(stopped).toMatchObject({ seen: expect.stringContaining('command stopped here'), isError: true });
    expect(toolResults.some(({ prompted }) => prompted)).toBe(false);
  });

  test.runIf(hasMods)('leaves a command that the sandbox excludes outside it', async () => {
    const files = { ...PROJECT.files, 'tools/du': '#!/bin/sh\ntouch "$HOME/state" && echo outside\n' };
    const sandbox = { enabled: true, enableWeakerNestedSandbox: true, excludedCommands: ['du *'] };
    const env = { PATH: `{{home}}/tools:${process.env.PATH}` };
    const settings = { sandbox, permissions: { allow: ['Bash(du:*)'] } };
    expect(await outcomes(['du -a src'], { files, env, settings }, client)).toMatchObject([{ seen: 'outside' }]);
  });

  test('gives the same results and error flags as without Spillway', async () => {
    const commands = [
      'find missing',
      'find src missing',
      'ls src && find missing',
      'ls missing && find src',
      'find missing && ls',
      'find missing | sort',
      'LC_ALL=C find missing',
      "find src -name '!' # note",
      'git diff --stat missing',
      'git log missing',
      'ls -R missing',
      'du missing',
      'cd src && find .',
      'cat b.txt',
    ];
    const without = await outcomes(commands, { pluginDir: [] }, client);
    expect(without[0]).toMatchObject({ isError: false });
    expect(await outcomes(commands, { env: WITHOUT_RTK }, client)).toEqual(without);
    expect(await outcomes(commands, { env: WITH_RTK }, client)).toEqual(without);
  });

  test.runIf(hasMods)('still counts a file that cat or grep showed as read', async () => {
    const edit = (name, word) => ({
      tool: 'Edit',
      input: { file_path: `{{project}}/${name}`, old_string: word, new_string: 'new' },
    });
    const steps = [
      ...stepsOf(['cat a.txt', 'grep -n three src/b.txt']).slice(0, -1),
      ...[edit('a.txt', 'one'), edit('src/b.txt', 'three'), edit('guarded.txt', 'guarded')],
      { text: 'done' },
    ];
    // With this model the client refuses to edit a file that was not read.
    const scenario = { ...PROJECT, steps, args: ['--model', 'claude-haiku-4-5'], onPermissionPrompt: 'allow' };
    const { toolResults } = await drive(scenario, client);
    expect(toolResults.map(({ isError }) => isError)).toEqual([false, false, false, false, true]);
  });

  test.each([
    ['rules', { allow: ['Bash(du:*)'], ask: ['Bash(git show:*)'], deny: ['Bash(git log:*)', 'Read(./private.txt)'] }],
    ['rules against the programs of a rewrite', { ask: ['Bash({{home}}/tools/rtk:*)'], deny: ['Bash(perl:*)'] }],
  ])('decides as without Spillway under %s, no rule and a guard hook', async (_rules, permissions) => {
    const commands = [
      'ls -R src',
      'du src',
      'git show -s --format=%s',
      'git log --format=%s',
      'git status',
      'ls src && git log --format=%s',
      'cat private.txt',
      'cat guarded.txt',
      'cat {{home}}/tools/guard',
      'ls -R {{home}}/tools',
      'pip list',
      'ls && touch made',
      'find . -delete',
      'sort -o out a.txt',
    ];
    const guard = { matcher: 'Bash', hooks: [{ type: 'command', command: '{{home}}/tools/guard' }] };
    const settings = { permissions, hooks: { PreToolUse: [guard] } };
    const without = await outcomes(commands, { settings, pluginDir: [] }, client);
    const kinds = without.map(({ prompted, isError }) => (prompted ? 'prompted' : isError ? 'denied' : 'ran'));
    expect(new Set(kinds)).toEqual(new Set(['ran', 'prompted', 'denied']));
    expect(await outcomes(commands, { settings, env: WITH_RTK }, client)).toEqual(without);
    expect(await outcomes(commands, { settings, env: WITHOUT_RTK }, client)).toEqual(without);
  });
});
