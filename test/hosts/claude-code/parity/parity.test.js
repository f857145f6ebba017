import { readdirSync, readFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { expect, test } from 'vitest';
import { CLIENTS, drive } from '../drive.js';
import { everydayCommands, UNASKED_COMMANDS } from './commands.js';
import { scenarioFor } from './users.js';

// The same seeded commands go through the real client with and without Spillway, and nothing may differ but the
// shortening of large outputs. PARITY=full plays every user, and PARITY_SEED draws other commands.
const IS_FULL = process.env.PARITY === 'full';
const SEED = Number(process.env.PARITY_SEED ?? 1);
const COMMANDS_EACH = IS_FULL ? 40 : 25;
/** Up to this length an output must arrive as it is. */
const SMALL_CHARS = 2000;
const FILTERED = '(filtered by rtk)';

const [BASH, ZSH, BASH32] = ['/bin/bash', '/usr/bin/zsh', process.env.BASH32];
const QUICK_USERS = [
  { shell: BASH, hooks: true, rtk: true },
  { shell: ZSH, profile: true, rtk: true, mode: 'acceptEdits', answer: 'deny' },
];
const OTHER_USERS = [
  { shell: BASH, profile: true, hooks: true, rtk: true },
  { shell: ZSH, hooks: true },
  { shell: BASH, sandbox: true, rtk: true },
  { shell: ZSH, sandbox: true, hooks: true, profile: true },
  { shell: BASH, mode: 'plan', answer: 'deny', rtk: true },
  { shell: ZSH, mode: 'dontAsk', rtk: true },
  { shell: BASH, mode: 'auto', rtk: true },
  { shell: ZSH, mode: 'auto', rtk: true, hooks: true },
  { shell: BASH, hooks: true, rtk: true, calls: 'parallel' },
  { shell: ZSH, mode: 'auto', rtk: true, calls: 'parallel' },
  { shell: BASH, hooks: true, rtk: true, calls: 'subagent' },
  { shell: ZSH, mode: 'dontAsk', hooks: true, calls: 'subagent' },
  { shell: BASH, client: 'earlyMods', hooks: true, rtk: true },
  { shell: ZSH, client: 'noMods', hooks: true, rtk: true },
  { shell: BASH32, hooks: true, rtk: true },
  { shell: BASH32, profile: true },
];
const USERS = [...QUICK_USERS, ...(IS_FULL ? OTHER_USERS : [])].map((user, at) => [user, SEED * 100 + at]);

/** One call in each reply, or all in one, or each made by a subagent. */
function scriptFor(commands, how) {
  const calls = commands.map((command) => ({ tool: 'Bash', input: { command } }));
  const steps = [...(how === 'parallel' ? [{ calls }] : calls), { text: 'done' }];
  if (how !== 'subagent') return { steps };
  const input = { subagent_type: 'general-purpose', description: 'Look', prompt: 'BRANCH-7', run_in_background: false };
  return { steps: [{ tool: 'Agent', input }, { text: 'done' }], branches: { 'BRANCH-7': steps } };
}

/** A subagent's report holds its id and its time. Calls that run together meet the hooks in any order. */
function shellCallsOf({ toolResults, hooks, ...run }) {
  const order = ({ tool_use_id: id, hook_event_name: event }) => `${id} ${event}`;
  return {
    ...run,
    toolResults: toolResults.filter(({ tool }) => tool === 'Bash'),
    hooks: hooks.filter(({ tool_name }) => tool_name === 'Bash').sort((a, b) => order(a).localeCompare(order(b))),
  };
}

function filesIn(project) {
  const files = readdirSync(project, { recursive: true, withFileTypes: true }).map((entry) => {
    const path = join(entry.parentPath, entry.name);
    return [relative(project, path), entry.isFile() ? readFileSync(path, 'utf8') : null];
  });
  return Object.fromEntries(files.filter(([path]) => !/^\.git\/(?!refs\/)/.test(path)));
}

/** All that the user, their hooks and the model met in a run, without what differs between any two runs. */
function observed({ toolResults, permissionPrompts, hooks, root }, plainRun) {
  const portable = (text) => text.replaceAll(root, '');
  // The stand-in's first line is its own to add, and hides the client's words for an empty output.
  const unfiltered = (seen) =>
    seen
      .replaceAll(`${FILTERED}\n`, '')
      .replace(`\n${FILTERED}`, '')
      .replace(FILTERED, '(Bash completed with no output)');
  return {
    calls: toolResults.map(({ input, seen, isError, prompted }, at) => {
      const plain = plainRun.toolResults[at].seen;
      const isSmall = plain.length <= SMALL_CHARS && !plain.startsWith('<persisted-output>');
      const status = /^Exit code \d+/.exec(seen)?.[0];
      return {
        command: portable(input.command),
        status,
        isError,
        prompted,
        seen: isSmall && portable(unfiltered(seen)).trimEnd(),
      };
    }),
    prompts: permissionPrompts.map(({ input }) => portable(input.command)),
    toldToHooks: hooks.map(
      ({ hook_event_name: event, tool_input }) => `${event} ${portable(JSON.stringify(tool_input))}`,
    ),
    fired: readFileSync(join(root, 'home/fired'), 'utf8').split('\n').sort(),
    files: filesIn(join(root, 'project')),
  };
}

test.for(USERS.filter(([{ shell }]) => shell))(
  'nothing differs for %j, seed %i',
  { timeout: 900_000 },
  async ([user, seed]) => {
    // The scripted model cannot play auto mode's classifier, and the client gives up when it needs one.
    // Calls that are made together must not depend on their order.
    const drawn =
      user.mode === 'auto' || user.calls === 'parallel' ? UNASKED_COMMANDS : everydayCommands(seed, COMMANDS_EACH);
    const commands = ['git status', 'ls -R src', ...drawn];
    const scenario = { ...scenarioFor(user), ...scriptFor(commands, user.calls) };
    const client = CLIENTS[user.client ?? 'current'];
    const plain = shellCallsOf(await drive({ ...scenario, pluginDir: [] }, client));
    const ours = shellCallsOf(await drive(scenario, client));
    expect(plain.toolResults).toHaveLength(commands.length);
    expect(observed(ours, plain)).toEqual(observed(plain, plain));

    // Equal results say nothing unless the rewrites took place wherever they should.
    const rewrites = !user.sandbox && !['plan', 'auto'].includes(user.mode) && !user.client;
    expect({
      rtk: ours.toolResults[0].seen.includes(FILTERED),
      cap: readFileSync(join(ours.root, 'capped'), 'utf8') !== '',
    }).toEqual({ rtk: rewrites && user.rtk === true && !user.profile, cap: rewrites });
  },
);
