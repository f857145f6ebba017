import { rmSync } from 'node:fs';
import { join } from 'node:path';
import type { Finding, HostSetup, SetupContext } from '../../core/host.ts';
import { asFields, asList } from '../../sessions/fields.ts';
import { clashes, hookFindings } from '../kit/command-hooks/check.ts';
import { installerFor } from '../kit/command-hooks/installer.ts';
import { type HookedHost, settingsIn } from '../kit/command-hooks/listed.ts';
import { limited, problem } from '../kit/findings.ts';
import { rivals, settingsFiles, userFolder } from './client-settings.ts';
import { readRestrictedBy } from './policies.ts';
import { allTrays, MAX_LINE_CHARS, unreadReplies } from './tray.ts';

const TIMEOUT_MS = 10_000;
const TOOLS = ['run_shell_command', 'read_file', 'grep_search', 'mcp_'];
const options = { name: 'spillway', timeout: TIMEOUT_MS };

const GEMINI: HookedHost = {
  name: 'gemini',
  file: (env) => join(userFolder(env), 'settings.json'),
  allowsComments: true,
  hooks: [
    { event: 'SessionStart', options },
    { event: 'BeforeAgent', options },
    { event: 'BeforeTool', options },
    { event: 'AfterTool', matcher: `^(${TOOLS.join('|')})`, options },
    { event: 'SessionEnd', options },
  ],
  activation: 'They run from the next session, in the folders that you trust in Gemini CLI.',
};

function switchFindings(file: string): Finding[] {
  const { enabled, disabled } = asFields(settingsIn(file).hooksConfig);
  const isOff = enabled === false || asList(disabled).includes(options.name);
  return problem('settings', isOff && `hooksConfig in ${file} turns Spillway off`);
}

function spillDetail({ env, cwd }: SetupContext): string {
  const file = readRestrictedBy(env, cwd);
  if (file) return `previews arrive through read_file, which ${file} restricts, so nothing is shortened`;
  const unread = allTrays(env).find((tray) => unreadReplies(tray).length > 0);
  if (unread)
    return `a preview in ${unread} was never read, which ended shortening in its session. Is read_file denied?`;
  return `shell, log, search and MCP results are shortened once the agent has used read_file, unless the client runs with --policy, ps is missing or a line is over read_file’s ${MAX_LINE_CHARS} characters`;
}

const installer = installerFor(GEMINI);

export const setup: HostSetup = {
  ...installer,

  uninstall(context) {
    for (const tray of allTrays(context.env)) rmSync(tray, { recursive: true });
    return installer.uninstall(context);
  },

  check(context) {
    const files = settingsFiles(context.env, context.cwd);
    return [
      ...hookFindings(GEMINI, context),
      ...files.flatMap(switchFindings),
      ...limited('spill', spillDetail(context)),
      ...clashes(rivals(context.env, context.cwd, TOOLS)),
    ];
  },
};
