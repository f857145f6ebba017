import type { HostSetup } from '../../core/host.ts';
import { clashes, hookFindings } from '../kit/command-hooks/check.ts';
import { installerFor } from '../kit/command-hooks/installer.ts';
import type { HookedHost } from '../kit/command-hooks/listed.ts';
import { limited } from '../kit/findings.ts';
import { rivals, userHooksFile } from './hook-files.ts';

const TIMEOUT_SECONDS = 10;
/** The most that Codex allows a hook at the end of a session. */
const END_TIMEOUT_SECONDS = 3;
/** Codex counts four bytes as a token, and by default would cut added context that is not all ASCII. */
const CONTEXT_LIMIT_TOKENS = 7500;

const toolOptions = { timeout: TIMEOUT_SECONDS };
const contextOptions = { timeout: TIMEOUT_SECONDS, additionalContextLimit: CONTEXT_LIMIT_TOKENS };

const CODEX: HookedHost = {
  name: 'codex',
  file: userHooksFile,
  allowsComments: false,
  hooks: [
    { event: 'SessionStart', options: contextOptions },
    { event: 'UserPromptSubmit', options: contextOptions },
    { event: 'PreToolUse', options: toolOptions },
    { event: 'PostToolUse', matcher: 'Bash', options: toolOptions },
    { event: 'SessionEnd', options: { timeout: END_TIMEOUT_SECONDS } },
  ],
  activation: 'Codex skips hooks until you trust them: start codex, type /hooks and trust Spillway’s.',
};

const CODE_MODE = limited(
  'code mode',
  'in code mode, which most of Codex’s models use, a script gets the output and no hook can shorten it. It is stored for recall, and no saving is credited',
  'to turn code mode off, save the output of `codex debug models --bundled`, set each tool_mode in it to "direct", and name that file as model_catalog_json in config.toml. Spillway does not set it',
  'it is not known whether OpenAI’s service accepts that, or how well those models work with direct tools. The file will not gain new models',
);

export const setup: HostSetup = {
  ...installerFor(CODEX),
  check: (context) => [...hookFindings(CODEX, context), ...CODE_MODE, ...clashes(rivals(context.env, context.cwd))],
};
