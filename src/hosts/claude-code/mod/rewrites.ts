import { namesUnboundedProgram } from '../../../rules/command-rules.ts';
import { askAbout, session } from './bridge.ts';
import type { CallAnswer, Engine, Next, ToolCall, Verdict } from './engine.ts';
import { recentCalls } from './recent-calls.ts';
import { objectionToWrite } from './writes.ts';

export const rewrites = recentCalls<{ original: Record<string, unknown>; rewritten: string }>();

/** A prompt that no rule, hook, setting or plugin asked for: the client just does not know the command. */
export function isDefaultAsk({ decision, rule, hook, setting, plugin }: Verdict): boolean {
  return decision === 'ask' && !rule && !hook && !setting && !plugin;
}

async function proposeRewrite($: Engine, callId: string, command: string): Promise<string | undefined> {
  const [session_id, cwd] = await Promise.all([$.session.id(), $.session.cwd()]);
  return (await askAbout($, { session_id, cwd }, 'rewrite', { callId, command }))?.command;
}

/**
 * The sandbox lets a command out by its text, and stops RTK's writes. Managed hooks rank above a user's mod, so we
 * cannot count on handing them the original.
 */
async function wouldShowRewrite($: Engine): Promise<boolean> {
  const [{ sandbox }, { hooks = {} }] = await Promise.all([$.settings.read(), $.settings.read({ source: 'policy' })]);
  return sandbox?.enabled === true || hooks.PostToolUse !== undefined || hooks.PostToolUseFailure !== undefined;
}

/** Rewrites only what the user's hooks left alone and the client would run unasked, into what no rule objects to. */
export async function onBeforeCall($: Engine, call: ToolCall, next: Next<ToolCall, CallAnswer>): Promise<CallAnswer> {
  const answer = await next(call);
  const objection = answer.deny === undefined ? objectionToWrite(call) : undefined;
  if (objection) return { deny: objection };
  const { tool, tool_use_id, ...input } = call;
  const { command } = input;
  const { config, permissionMode } = session;
  if (tool !== 'Bash' || typeof command !== 'string' || input.run_in_background) return answer;
  if (!config?.active || config.settings.execRewriteBackend === 'off' || permissionMode === 'plan') return answer;
  if (answer.allow || answer.ask !== undefined || answer.deny !== undefined || answer.updatedInput) return answer;
  if (!namesUnboundedProgram(command) || (await $.tool.check({ tool, input })).decision !== 'allow') return answer;
  const rewritten = await proposeRewrite($, tool_use_id, command);
  if (rewritten === undefined || (await wouldShowRewrite($))) return answer;
  // With no description, the client names a command that it moved to the background by its text.
  const updatedInput = { ...input, description: input.description ?? command, command: rewritten };
  const verdict = await $.tool.check({ tool, input: updatedInput });
  if (verdict.decision !== 'allow' && !isDefaultAsk(verdict)) return answer;
  rewrites.set(tool_use_id, { original: input, rewritten });
  return { ...answer, updatedInput };
}
