#!/usr/bin/env node
// Runs one scenario through a real Claude Code client and reports what the model was sent. See README.md.
import { execFile, spawn, spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { networkInterfaces, tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { parseArgs, promisify } from 'node:util';
import { billOf } from './billing.mjs';
import { startMockApi, textOf } from './mock-api.mjs';
import { driveTerminal } from './terminal.mjs';

const PATH = `${dirname(process.execPath)}:/usr/local/bin:/usr/bin:/bin:/usr/sbin:/sbin`;
const {
  values: options,
  positionals: [scenarioFile],
} = parseArgs({
  allowPositionals: true,
  options: {
    claude: { type: 'string' },
    out: { type: 'string' },
    keep: { type: 'boolean' },
    inside: { type: 'string' },
  },
});
if (!scenarioFile || !options.claude) {
  console.error('usage: node run.mjs scenario.json --claude <client binary> [--out result.json] [--keep]');
  process.exit(2);
}
process.exitCode = options.inside ? await runScenario(options.inside) : isolate();

/** Starts this script again with an empty environment, in new network and process namespaces. */
function isolate() {
  const root = realpathSync(mkdtempSync(join(tmpdir(), 'host-rig-')));
  const namespaces = [...(process.getuid() === 0 ? [] : ['-r']), '-n', '-p', '-f', '--kill-child', '--mount-proc'];
  const self = [process.execPath, fileURLToPath(import.meta.url), ...process.argv.slice(2), '--inside', root];
  const shell = ['sh', '-c', 'ip link set lo up && "$@"; exit $?', 'sh'];
  const child = spawnSync('unshare', [...namespaces, 'env', '-i', `PATH=${PATH}`, ...shell, ...self], {
    stdio: 'inherit',
  });
  if (child.error) console.error(`cannot run unshare: ${child.error.message}`);
  if (!options.keep) rmSync(root, { recursive: true, force: true });
  return child.status ?? 1;
}

async function runScenario(root) {
  if (Object.keys(networkInterfaces()).join() !== 'lo')
    throw new Error('refusing to run: the network is not loopback-only');
  const api = await startMockApi();
  const [project, home, tmp, hookDir] = ['project', 'home', 'tmp', 'hooks'].map((name) => join(root, name));
  const config = join(home, '.claude');
  for (const dir of [project, config, tmp, hookDir]) mkdirSync(dir, { recursive: true });

  const claude = resolve(options.claude);
  const names = { root, project, home, claude, api: api.url, here: dirname(resolve(scenarioFile)) };
  const fill = (whole, name) => (name in names ? JSON.stringify(names[name]).slice(1, -1) : whole);
  const scenario = JSON.parse(readFileSync(scenarioFile, 'utf8').replace(/\{\{(\w+)\}\}/g, fill));
  api.load(scenario);

  const env = {
    PATH,
    SHELL: '/bin/bash',
    LANG: 'C.UTF-8',
    ...scenario.env,
    HOME: home,
    CLAUDE_CONFIG_DIR: config,
    TMPDIR: tmp,
    CLAUDE_CODE_TMPDIR: tmp,
    [scenario.subscription ? 'CLAUDE_CODE_OAUTH_TOKEN' : 'ANTHROPIC_API_KEY']: 'sk-ant-made-up',
    ANTHROPIC_BASE_URL: api.url,
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
  };
  for (const [name, text] of Object.entries(scenario.files ?? {})) {
    mkdirSync(dirname(join(project, name)), { recursive: true });
    writeFileSync(join(project, name), text);
  }
  const settings = { ...scenario.settings, hooks: { ...scenario.settings?.hooks } };
  for (const event of scenario.recordHooks ?? []) {
    const recorder = { hooks: [{ type: 'command', command: `cat > '${hookDir}'/$(date +%s%N).json` }] };
    settings.hooks[event] = [...(settings.hooks[event] ?? []), recorder];
  }
  writeFileSync(join(config, 'settings.json'), JSON.stringify(settings));
  const setup = await promisify(execFile)('bash', ['-ec', scenario.setup ?? ':'], { cwd: project, env });

  const session = { exitCode: null, stderr: '', permissionPrompts: [], events: [], screens: [] };
  const helpers = [scenario.recorded && 'replay', scenario.virtualClock && 'clock']
    .filter(Boolean)
    .map((name) => join(dirname(fileURLToPath(import.meta.url)), 'mods', name));
  const args = [
    '--permission-mode',
    scenario.permissionMode ?? 'default',
    ...[helpers, scenario.pluginDir ?? []].flat().flatMap((dir) => ['--plugin-dir', dir]),
    ...(scenario.args ?? []),
  ];
  const prompts = [scenario.prompt ?? 'go'].flat();
  /** Plays the list's pauses, and returns its next other item. A `restart` ends this run of the client. */
  async function nextInput() {
    while (prompts[0]?.waitMs || prompts[0]?.gapSeconds || prompts[0]?.bash) {
      const { waitMs = 0, gapSeconds = 0, bash } = prompts.shift();
      if (bash) await promisify(execFile)('bash', ['-ec', bash], { cwd: project, env });
      await sleep(waitMs);
      await api.clock.advance(gapSeconds * 1000);
    }
    return prompts[0]?.restart ? undefined : prompts.shift();
  }
  const drive = scenario.interactive ? driveTerminal : scenario.sdk ? driveSdk : driveClient;
  const run = (more) =>
    drive({
      claude,
      args: [...args, ...more],
      scenario,
      session,
      nextInput,
      api,
      root,
      spawnOptions: { cwd: project, env },
    });
  await run([]);
  while (session.exitCode === 0 && prompts[0]?.restart) {
    await api.clock.advance((prompts.shift().awaySeconds ?? 0) * 1000);
    await run(['--continue']);
  }
  api.close();
  const hooks = readdirSync(hookDir)
    .sort()
    .map((name) => readFileSync(join(hookDir, name), 'utf8'));
  const report = JSON.stringify(
    {
      root,
      bill: billOf(api.requests),
      stepsLeft: api.stepsLeft(),
      setupOutput: setup.stdout + setup.stderr,
      toolResults: toolResults(api, session.permissionPrompts),
      ...session,
      hooks: hooks.filter(Boolean).map((text) => JSON.parse(text)),
      requests: api.requests,
    },
    null,
    1,
  );
  if (options.out) writeFileSync(options.out, report);
  else console.log(report);
  return session.exitCode === 0 ? 0 : 1;
}

/** Sends each prompt when the previous turn ends, and records and answers permission prompts. */
/** The Agent SDK starts a client of its own, and takes options in place of arguments. */
async function driveSdk({ scenario, session, nextInput, spawnOptions }) {
  const { query } = await import('@anthropic-ai/claude-agent-sdk');
  for await (const event of query({ prompt: await nextInput(), options: { ...scenario.sdk, ...spawnOptions } }))
    session.events.push(event);
  session.exitCode = 0;
}

async function driveClient({ claude, args, scenario, session, nextInput, spawnOptions }) {
  const headless = [
    '-p',
    '--verbose',
    '--input-format',
    'stream-json',
    '--output-format',
    'stream-json',
    '--permission-prompt-tool',
    'stdio',
  ];
  const client = spawn(claude, [...headless, ...args], {
    ...spawnOptions,
    timeout: scenario.timeoutMs ?? 120_000,
    killSignal: 'SIGKILL',
  });
  const send = (message) => client.stdin.write(`${JSON.stringify(message)}\n`);
  let isPausing = false; // a turn that a plugin starts during a pause must not skip it
  const nextPrompt = async () => {
    if (isPausing) return;
    isPausing = true;
    const content = await nextInput();
    isPausing = false;
    if (content !== undefined) send({ type: 'user', message: { role: 'user', content } });
    else setTimeout(() => client.stdin.end(), scenario.lingerMs ?? 0);
  };
  client.stdin.on('error', (error) => {
    session.stderr += `stdin: ${error.message}\n`;
  });
  client.stderr.on('data', (chunk) => {
    session.stderr += chunk;
  });
  createInterface({ input: client.stdout }).on('line', (line) => {
    const event = line.startsWith('{') ? JSON.parse(line) : { type: 'text', line };
    if (scenario.keepBodies !== false || event.type === 'result') session.events.push(event);
    if (event.type === 'result') nextPrompt();
    if (event.request?.subtype !== 'can_use_tool') return;
    session.permissionPrompts.push(event.request);
    const response =
      scenario.onPermissionPrompt === 'allow'
        ? { behavior: 'allow', updatedInput: event.request.input }
        : { behavior: 'deny', message: 'The scripted user said no.' };
    send({ type: 'control_response', response: { subtype: 'success', request_id: event.request_id, response } });
  });
  nextPrompt();
  session.exitCode = await new Promise((done, fail) => client.on('close', done).on('error', fail));
}

/** For each scripted call: its result as first sent to the model, and any text sent along after it. */
function toolResults({ calls, requests }, permissionPrompts) {
  return calls.map((call) => {
    const prompted = permissionPrompts.some((prompt) => prompt.tool_use_id === call.id);
    const isResult = (block) => block.tool_use_id === call.id;
    for (const { body: { messages } = { messages: [] } } of requests) {
      const at = messages.findIndex((m) => Array.isArray(m.content) && m.content.some(isResult));
      if (at < 0) continue;
      const result = messages[at].content.find(isResult);
      const seen = textOf(result.content);
      const alongside = messages
        .slice(at)
        .map((m) => textOf(m.content))
        .join('\n')
        .trim();
      return { ...call, prompted, isError: result.is_error === true, chars: seen.length, seen, alongside };
    }
    return { ...call, prompted, seen: null };
  });
}
