import { spawn } from 'node:child_process';
import { execa } from 'execa';
import { onTestFinished, vi } from 'vitest';
import { PLUGIN } from './build-plugin.js';

function matches(wanted, value) {
  if (Array.isArray(wanted)) return wanted.some((one) => matches(one, value));
  if (Array.isArray(value)) return value.some((one) => matches(wanted, one));
  if (wanted instanceof RegExp) return value !== undefined && wanted.test(value);
  if (typeof wanted !== 'object') return wanted === value;
  return Object.entries(wanted).every(([field, part]) => matches(part, value?.[field]));
}

/** The mod's real child process, behind the client's interface to it. */
function processes(box) {
  const children = [];
  onTestFinished(() => {
    for (const { child } of children) child.kill('SIGKILL');
  });
  const open = async ({ argv: [, ...args] }) => {
    const child = spawn(process.execPath, args, { env: box.env, cwd: box.project });
    child.stdin.on('error', () => {});
    return { token: children.push({ child, output: child.stdout.setEncoding('utf8')[Symbol.asyncIterator]() }) - 1 };
  };
  const api = {
    open,
    send: async ({ token, text }) => {
      if (Buffer.byteLength(text) > 4 * 1024 * 1024) throw new Error('over 4 MiB');
      // As Node 24's line reader does.
      children[token].child.stdin.write(text.replace(/[\u2028\u2029]/g, '\n'));
    },
    read: async ({ token }) => {
      const { value, done } = await children[token].output.next();
      return done ? { exit: {} } : { stream: 'stdout', text: value };
    },
    close: async ({ token }) => children[token].child.kill('SIGKILL'),
    run: ([, ...args], { stdin }) =>
      execa(process.execPath, args, {
        input: stdin,
        env: box.env,
        extendEnv: false,
        cwd: box.project,
        reject: false,
        stripFinalNewline: false,
      }),
  };
  return { children, api };
}

function fakeClock() {
  const timers = new Set();
  let now = Date.now();
  return {
    now: async () => now,
    after(ms, then) {
      const timer = { at: now + ms, fire: then, cancel: () => timers.delete(timer) };
      timers.add(timer);
      return timer;
    },
    async advance(ms) {
      const end = now + ms;
      for (;;) {
        const [due] = [...timers].filter(({ at }) => at <= end).sort((a, b) => a.at - b.at);
        if (!due) break;
        due.cancel();
        now = Math.max(now, due.at);
        await due.fire();
      }
      now = end;
    },
  };
}

/**
 * Loads the mod afresh into a stand-in for the client, and starts a session. `verdict` is the client's own permission
 * decision for a call, and `tools` are those that the session has besides the mod's.
 */
export async function fakeClient(box, options = {}) {
  const { verdict = () => ({ decision: 'allow' }), tools = ['Bash', 'Read'], settings = {} } = options;
  const { session = 'session-one' } = options;
  const hooks = [];
  const listed = [...tools];
  const { children, api } = processes(box);
  const client = { logs: [], commands: [], pings: [], agents: [], status: 'busy', env: {}, redraws: 0, children };
  const $ = {
    plugin: { root: options.root ?? PLUGIN },
    env: {
      get: async (name) => client.env[name],
      set: async (name, value) => Object.assign(client.env, { [name]: value }),
    },
    settings: { read: async (only) => (only ? (options.policy ?? {}) : settings) },
    session: {
      id: async () => session,
      cwd: async () => box.project,
      model: async () => 'claude-opus-5-6',
      version: async () => ({ version: options.version ?? '2.1.358' }),
      usage: async () => ({
        context: { tokens: 200_000, window: 1_000_000, breakdown: options.breakdown },
        promptCache: client.promptCache,
      }),
      info: async () => ({ state: { status: client.status } }),
    },
    agent: { list: async () => client.agents },
    tool: {
      check: (question) => fire('tool.check', question, verdict),
      list: async () => listed.map((name) => ({ name })),
      register: async ({ name }) => options.refusesTools || listed.push(`mcp__spillway__${name}`),
    },
    process: api,
    model: {
      fork: async () => ({ reason: 'no model here' }),
      complete: async (request) => {
        client.pings.push(request);
        const counts = { input_tokens: 1, output_tokens: 1, cache_creation_input_tokens: 0 };
        return { usage: { ...counts, cache_read_input_tokens: 100_000 } };
      },
    },
    command: { run: async (command) => client.commands.push(command), register: async () => {} },
    clock: fakeClock(),
    ui: {
      status: (text) => Object.assign(client, { statusLine: text }),
      log: (text) => client.logs.push(text),
      invalidate: () => client.redraws++,
      resolve: () => ({ Box: () => ({ type: 'Box' }) }),
    },
  };

  /** Raises an event. `beneath` stands for the user's hooks and the client's own behaviour. */
  function fire(name, event, beneath = () => ({})) {
    const chain = hooks.filter((hook) => hook.name === name && matches(hook.matcher, event));
    const step = async (at, input) => {
      const { run, onFailure } = chain[at] ?? {};
      if (!run) return beneath(input);
      const next = (passed) => step(at + 1, passed);
      return run($, input, next).catch((error) => (onFailure ? onFailure($, input, next) : Promise.reject(error)));
    };
    return step(0, event);
  }

  vi.resetModules();
  const { register } = await import('../../src/entry/mod.ts');
  register((name, ...rest) => {
    const hook = { name, matcher: rest.length > 1 ? rest[0] : {}, run: rest.at(-1) };
    hooks.push(hook);
    return { catch: (onFailure) => Object.assign(hook, { onFailure }) };
  });
  const base = { session_id: session, cwd: box.project, transcript_path: options.transcript };
  const classic = (name, fields, beneath) =>
    fire(`classic.${name}`, { ...base, hook_event_name: name, ...fields }, beneath);
  await classic('SessionStart', { source: options.source ?? 'startup' });
  await fire('session.start', {});

  /** A shell call's result as the model gets it. */
  const shell = async (command, stdout, more) => {
    const call = { tool_name: 'Bash', tool_use_id: 'toolu_1', tool_input: { command } };
    const tool_response = { stdout, stderr: '', interrupted: false };
    return (await classic('PostToolUse', { ...call, tool_response, ...more })).updatedToolOutput?.stdout ?? stdout;
  };
  const fetch = (input) => fire('tool.call', { tool: 'mcp__spillway__fetch', tool_use_id: 'toolu_2', ...input });
  return Object.assign(client, { $, fire, classic, shell, fetch });
}
