import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { sessionArtifacts } from '../../src/artifacts/index-log.ts';
import { estimateTokens } from '../../src/core/token-estimate.ts';
import { respond } from '../../src/entry/stages/respond.ts';
import { lastRunFindings } from '../../src/hosts/openclaw/abilities.ts';
import { registerWithOpenClaw } from '../../src/hosts/openclaw/plugin.ts';
import { fakeOpenClaw } from '../support/fake-openclaw.js';
import { sandbox } from '../support/sandbox.js';

const WALK = { command: 'find . -name todo' };
const log = (lines) =>
  Array.from({ length: lines }, (_, at) => `step ${at} compiled and wrote its object file`).join('\n');

async function open({ env, findModules, windowTokens, ...options } = {}) {
  const box = sandbox({ SHELL: '/bin/bash', ...env });
  const register = (api, modules) => registerWithOpenClaw(api, respond, box.env, findModules ?? modules);
  const host = fakeOpenClaw(register, { workspace: box.project, ...options });
  return { box, host, run: host.hooks.model_call_started && (await host.run(box.root, windowTokens)) };
}

describe('a rewrite', () => {
  test('keeps the other arguments, and the artifact names the command as it was written', async () => {
    const { box, run } = await open();
    const { command, ...rest } = await run.rewrite({ ...WALK, workdir: 'src', future: 1 });
    expect(command).toContain('perl -e');
    expect(rest).toEqual({ workdir: 'src', future: 1 });
    await run.exec(command, log(2000));
    expect(sessionArtifacts(box.home, box.root)).toMatchObject([{ subject: WALK.command }]);
  });

  test.each([
    ['an allowlist', { config: { tools: { exec: { security: 'allowlist' } } } }],
    ['an agent that asks', { config: { agents: { entries: { main: { tools: { exec: { mode: 'ask' } } } } } } }],
    ['strict approvals', { approvals: { ask: 'on-miss' } }],
    ['a guarded session', { entry: { permissionMode: 'guarded' } }],
    ['a session on another machine', { entry: { execHost: 'node' } }],
    ['a sandbox', { sandboxed: true }],
    ['plain sh', { env: { SHELL: '/bin/sh' } }],
  ])('is not made under %s', async (_name, options) => {
    expect(await (await open(options)).run.rewrite(WALK)).toBeUndefined();
  });

  test.each([
    ['asks for approval', { ask: 'always' }, {}],
    ['runs in the background', { background: true }, {}],
    ['has a terminal', { pty: true }, {}],
    ['is a script', {}, { toolKind: 'code_mode_exec' }],
    ['was made by a script', {}, { toolCallId: 'tool_search_code:call:exec:1' }],
  ])('is not made of a call that %s', async (_name, params, call) => {
    expect(await (await open()).run.rewrite({ ...WALK, ...params }, call)).toBeUndefined();
  });

  test('is not made for a runtime other than the host’s own', async () => {
    const { host, run } = await open();
    const call = { toolName: 'exec', params: WALK };
    expect(await host.hooks.before_tool_call(call, { ...run.context, runId: 'a codex run' })).toBeUndefined();
  });
});

describe('a result', () => {
  test('is stored without the secrets that the host holds', async () => {
    const { box, run } = await open();
    expect(await run.exec('make', `using held-by-the-host\n${log(2000)}`)).toMatch(/^\[spillway /);
    expect(box.storedText()).not.toContain('held-by-the-host');
  });

  test.each([
    ['a sandbox', { sandboxed: true }],
    ['a workspace session', { entry: { permissionMode: 'workspace' } }],
    ['workspaceOnly', { config: { tools: { fs: { workspaceOnly: true } } } }],
    ['a denied read tool', { config: { tools: { deny: ['group:fs'] } } }],
    ['an allow list without read', { config: { tools: { allow: ['exec'] } } }],
  ])('stays whole under %s, where it could not be read back', async (_name, options) => {
    const { box, run } = await open(options);
    expect(await run.exec('make', log(900))).toBe(log(900));
    expect(await run.exec('make', `${log(4000)}\nthe end`, 2)).toMatch(/the end\n\n\(Command exited with code 2\)$/);
    expect(existsSync(join(box.home, 'ledger'))).toBe(false);
    expect(lastRunFindings(box.home)[0]).toMatchObject({ level: 'limited', topic: 'previews' });
  });

  test.each([
    [200_000, 'step', 64_000],
    [128_000, 'step', 32_000],
    [64_000, 'step', 16_000],
    [200_000, '編譯'.repeat(20), 24_000],
  ])(
    'in a window of %d tokens is credited with no more than the host would send',
    async (windowTokens, word, chars) => {
      const { box, run } = await open({ windowTokens });
      const output = Array.from({ length: 9000 }, (_, at) => `${word} ${at}`)
        .join('\n')
        .slice(0, 90_000);
      await run.exec('make', output);
      const { baseline_tokens } = JSON.parse((await box.cli(['stats', '--json'])).stdout);
      expect(baseline_tokens).toBeLessThanOrEqual(estimateTokens(output.slice(0, chars)));
      expect(baseline_tokens).toBeGreaterThan(estimateTokens(output.slice(0, chars / 2)));
    },
  );

  test('that the host cut, with no record to mend it from, says so', async () => {
    const { run } = await open();
    const cut = { content: [{ type: 'text', text: log(4000).slice(0, 100_000) }], details: { truncated: true } };
    const { content } = await run.finish('exec', { command: 'make', host: 'node' }, cut);
    expect(content[0].text).toContain('partial: the host cut off the ending and the exit status');
  });

  test('of another tool that the host cut does not pass for a whole one', async () => {
    const cut = { content: [{ type: 'text', text: log(4000).slice(0, 100_000) }] };
    const { content } = await (await open()).run.finish('browser', {}, cut);
    expect(content[0].text).toMatch(/^step 0 .*the text above is not its end\.\]$/s);
  });

  test.each([
    [{ mcp: { servers: { docs: { command: 'docs' } } } }, 'an MCP server'],
    [{ agents: { entries: { ops: { tools: { exec: { host: 'node' } } } } } }, 'a remote node'],
    [{ mcp: { servers: { docs: { enabled: false } } } }, undefined],
  ])('is not touched at all under %j, where the host would cut one from %s', async (config, source) => {
    const { box, host } = await open({ config });
    expect(host.hasMiddleware()).toBe(!source);
    expect(lastRunFindings(box.home)[0].detail).toContain(source ?? 'exec, read');
  });

  test.each(['group:runtime', 'Ex*'])('of a tool that %s now denies is neither recalled nor read', async (name) => {
    const config = {};
    const { host, run } = await open({ config });
    const path = /read (\S+)\]/.exec(await run.exec('make', `${log(2000)}\nError: shard 41 drifted`, 1))[1];
    config.tools = { deny: [name] };
    expect((await run.prompt('Show me the drifted error from that output again')).appendContext).toBeUndefined();
    const read = () => host.hooks.before_tool_call({ toolName: 'read', params: { path } }, run.context);
    expect((await read()).blockReason).toContain('rule now denies');
    config.tools = {};
    expect((await run.prompt('Show me the drifted error from that output again')).appendContext).toContain('shard 41');
    expect(await read()).toBeUndefined();
  });

  test.each([
    ['an image', 'read', { content: [{ type: 'text', text: log(900) }, { type: 'image' }] }],
    ['a running command', 'exec', { content: [{ type: 'text', text: log(900) }], details: { status: 'running' } }],
    ['another tool’s', 'browser', { content: [{ type: 'text', text: log(2000) }] }],
    ['malformed', 'exec', { content: null }],
  ])('that is %s is left alone', async (_name, tool, result) => {
    expect(await (await open()).run.finish(tool, { command: 'make', path: 'a.log' }, result)).toBeUndefined();
  });
});

describe('no middleware is registered, as one would cut long results,', () => {
  test.each([
    ['when the plugin is switched off', { pluginConfig: { enabled: false } }],
    ['when Spillway is disabled', { env: { SPILLWAY_DISABLED: '1' } }],
    ['in a release that keeps its commands elsewhere', { findModules: () => ({ approvalsFor: () => ({}) }) }],
  ])('%s', async (_name, options) => {
    expect((await open(options)).host.hasMiddleware()).toBe(false);
  });
});

describe('the plugin’s settings', () => {
  test('a wrong value is passed over, and is reported', async () => {
    const { box, run } = await open({ pluginConfig: { maxInlineChars: '12k' } });
    expect(await run.exec('make', log(900))).toMatch(/^\[spillway /);
    expect(JSON.stringify(lastRunFindings(box.home))).toMatch(
      /plugins\.entries\.spillway\.config: maxInlineChars must be/,
    );
  });

  test('a mistyped name and a relative artifactDir are reported', async () => {
    const { box } = await open({ pluginConfig: { recalLimit: 2, artifactDir: 'artifacts' } });
    const notes = lastRunFindings(box.home).filter(({ topic }) => topic === 'settings');
    expect(notes.map(({ detail }) => detail).join()).toMatch(/Did you mean "recallLimit".*artifactDir was ignored/);
  });

  test('a full artifactDir holds the store', async () => {
    const { box, run } = await open({ pluginConfig: { artifactDir: '~/kept' } });
    expect(await run.exec('make', log(900))).toContain(join(box.env.HOME, 'kept', 'artifacts'));
  });
});
