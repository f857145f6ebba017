import { onPrompt, onSessionStart } from '../hosts/claude-code/mod/bridge.ts';
import type { On } from '../hosts/claude-code/mod/engine.ts';
import { onActivity } from '../hosts/claude-code/mod/long-sessions/bridge.ts';
import { onCompact } from '../hosts/claude-code/mod/long-sessions/compaction.ts';
import type { SessionOn } from '../hosts/claude-code/mod/long-sessions/engine.ts';
import { onEdit, onRead, onSweepCommand } from '../hosts/claude-code/mod/long-sessions/sweep.ts';
import { onSaveCommand, onTurnEnd } from '../hosts/claude-code/mod/long-sessions/turns.ts';
import { onAppend, onResult } from '../hosts/claude-code/mod/results.ts';
import { onBeforeCall, onCheck } from '../hosts/claude-code/mod/rewrites.ts';

/** Claude Code's in-process hooks. One event name that a client does not know stops the whole module from loading. */
export function register(on: On & SessionOn): void {
  on('classic.SessionStart', onSessionStart);
  on('classic.UserPromptSubmit', onPrompt);
  on('classic.PreToolUse', onBeforeCall);
  on('tool.check', onCheck);
  on('classic.PostToolUse', onResult);
  on('classic.PostToolUseFailure', onResult);
  on('session.append', { door: 'tool-result' }, onAppend);

  on('classic.SessionStart', { hook_event_name: 'SessionStart' }, onActivity);
  on('classic.UserPromptSubmit', { hook_event_name: 'UserPromptSubmit' }, onActivity);
  on('session.compact', onCompact);
  on('turn.complete', onTurnEnd);
  on('command.run', { command: 'spillway:save' }, onSaveCommand);
  on('command.run', { command: 'spillway:sweep' }, onSweepCommand);
  on('tool.call', { tool: ['Write', 'Edit', 'MultiEdit'] }, onEdit);
  on('tool.call', { tool: 'Read' }, onRead);
}
