import { onPrompt, onSessionStart } from '../hosts/claude-code/mod/bridge.ts';
import type { On } from '../hosts/claude-code/mod/engine.ts';
import { onAppend, onResult } from '../hosts/claude-code/mod/results.ts';
import { onBeforeCall, onCheck } from '../hosts/claude-code/mod/rewrites.ts';

/** Claude Code's in-process hooks. One event name that a client does not know stops the whole module from loading. */
export function register(on: On): void {
  on('classic.SessionStart', onSessionStart);
  on('classic.UserPromptSubmit', onPrompt);
  on('classic.PreToolUse', onBeforeCall);
  on('tool.check', onCheck);
  on('classic.PostToolUse', onResult);
  on('classic.PostToolUseFailure', onResult);
  on('session.append', { door: 'tool-result' }, onAppend);
}
