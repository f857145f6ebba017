import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { respond } from '../../src/entry/stages/respond.ts';
import { decode as decodeCodex } from '../../src/hosts/codex/codec.ts';
import { decode as decodeCopilot } from '../../src/hosts/copilot/codec.ts';
import { decode as decodeGemini } from '../../src/hosts/gemini/codec.ts';
import { beforeCall } from '../../src/hosts/openclaw/before-exec.ts';
import { opencodeHooks } from '../../src/hosts/opencode/plugin.ts';
import { sandbox } from '../support/sandbox.js';

const LINE = 'DB_PASSWORD=[masked#0a1b2c3d]';
const hooked = (decode, event) => (box, tool, input) => {
  const payload = { hook_event_name: event, session_id: 'one', cwd: box.project, tool_name: tool, tool_input: input };
  return respond('host', () => decode(payload, box.env), box.env);
};

/** For each host: its shell, file and reading tools, and a call that gives the reason if it was refused. */
const HOSTS = {
  codex: [
    ['Bash', 'apply_patch', 'mcp__spillway__search'],
    async (...call) => (await hooked(decodeCodex, 'PreToolUse')(...call))?.hookSpecificOutput.permissionDecisionReason,
  ],
  copilot: [
    ['bash', 'create', 'view'],
    async (box, toolName, toolArgs) => {
      const payload = { sessionId: 'one', cwd: box.project, toolName, toolArgs };
      return (await respond('copilot', () => decodeCopilot(payload, box.env), box.env))?.permissionDecisionReason;
    },
  ],
  gemini: [
    ['run_shell_command', 'write_file', 'read_file'],
    async (...call) => (await hooked(decodeGemini, 'BeforeTool')(...call))?.reason,
  ],
  opencode: [
    ['bash', 'write', 'grep'],
    async (box, tool, args) =>
      (await opencodeHooks({ directory: box.project }, respond, box.env))
        ['tool.execute.before']({ tool, sessionID: 'one' }, { args })
        .catch((error) => error.message),
  ],
  openclaw: [
    ['exec', 'write', 'read'],
    async (box, toolName, params) => {
      const decode = () =>
        beforeCall({ api: {}, env: box.env }, { toolName, params }, { sessionId: 'one', workspaceDir: box.project });
      return (await respond('openclaw', decode, box.env))?.blockReason;
    },
  ],
};

describe.each(Object.keys(HOSTS))('%s', (host) => {
  const [[shell, file, reader], call] = HOSTS[host];

  test('a mask is refused once in any tool, and the repeat goes through', async () => {
    const box = sandbox();
    for (const write of [
      [shell, { command: `echo '${LINE}' > .env` }],
      [file, { path: '.env', content: LINE }],
      ['mcp__vault__put', { entries: [{ value: LINE }] }],
      ['task', { prompt: `Deploy with ${LINE}` }],
      [shell, { command: 'spillway show k3v9x2ab --raw > .env' }],
    ]) {
      expect(await call(box, ...write)).toContain('repeat this call unchanged');
      expect(await call(box, ...write)).toBeUndefined();
    }
  });

  test('other text and tools pass, as does a write whose repeat could not be allowed; turning Spillway off lets none through', async () => {
    const box = sandbox();
    expect(await call(box, file, { content: 'plain' })).toBeUndefined();
    expect(await call(box, reader, { content: LINE })).toBeUndefined();
    expect(await call(sandbox({ SPILLWAY_ENABLED: 'false' }), file, { content: LINE })).toContain('Not done');
    box.write(join(box.home, 'sessions'), 'a file where the folder should be');
    expect(await call(box, file, { content: LINE })).toBeUndefined();
  });
});
