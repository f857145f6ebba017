import { onBeforeCall } from '../hosts/claude-code/mod/before-call.ts';
import { onPrintingCommand, PRINTING } from '../hosts/claude-code/mod/commands.ts';
import { onCompact } from '../hosts/claude-code/mod/compaction.ts';
import { DEFERRABLE, onDescribe, onWatchedCall, WATCHED } from '../hosts/claude-code/mod/deferral.ts';
import type { On } from '../hosts/claude-code/mod/engine.ts';
import { onFreshCommand } from '../hosts/claude-code/mod/fresh-start.ts';
import { LISTINGS, onListing, onSkillUse, onSpawn } from '../hosts/claude-code/mod/listings.ts';
import { onMeasure } from '../hosts/claude-code/mod/measure.ts';
import { onSummaryRow } from '../hosts/claude-code/mod/notes.ts';
import { onAppend, onResult } from '../hosts/claude-code/mod/results.ts';
import { onLoad, onPrompt, onSessionStart, onStop } from '../hosts/claude-code/mod/session-events.ts';
import { onStatusLine } from '../hosts/claude-code/mod/status-line.ts';
import { onSaveCommand, onTurnEnd } from '../hosts/claude-code/mod/turns.ts';
import { onFetch } from '../hosts/claude-code/mod/way-back.ts';

/**
 * Claude Code's in-process hooks. Each event that reaches a mod delays the call by about a tenth, so an ordinary call
 * raises two. One event name that a client does not know stops the whole module from loading.
 */
export function register(on: On): void {
  on('session.start', onLoad);
  on('classic.SessionStart', onSessionStart);
  on('classic.UserPromptSubmit', onPrompt);
  on('classic.PreToolUse', onBeforeCall);
  on('classic.PostToolUse', onResult);
  on('classic.PostToolUseFailure', onResult);
  on('session.append', { door: 'tool-result', message: { content: { is_error: true } } }, onAppend);
  on('session.append', { door: 'tool-result', origin: { tool: /^(?:Read$|mcp__)/ } }, onAppend);
  on('classic.Stop', onStop);
  on('session.compact', onCompact);
  on('turn.complete', onTurnEnd);
  on('command.run', { command: PRINTING }, onPrintingCommand);
  on('ui.render', { component: 'StatusLine' }, onStatusLine);
  on('session.append', { door: 'compaction' }, onSummaryRow);
  on('command.run', { command: 'spillway:fresh' }, onFreshCommand);
  on('command.run', { command: 'spillway:save' }, onSaveCommand);
  on('tool.call', { tool: 'mcp__spillway__fetch' }, onFetch);
  on('tool.call', { tool: WATCHED }, onWatchedCall);
  on('prompt.attachment', LISTINGS, onListing);
  on('skill.prompt', onSkillUse);
  on('agent.spawn', onSpawn);
  on('session.measure', onMeasure);
  on('tool.describe', { tool: DEFERRABLE }, onDescribe);
}
