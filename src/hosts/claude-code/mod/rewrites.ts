import { mayBeRewritten } from '../../../pipeline/rewrite/candidates.ts';
import { askAbout, session } from './bridge.ts';
import type { CallAnswer, CheckQuestion, Engine, Verdict } from './engine.ts';
import { recentCalls } from './recent-calls.ts';

/** The input of each call that we rewrote, as the model wrote it. */
export const originals = recentCalls<Record<string, unknown>>();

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

/** Rewrites only what the client would run unasked, into what no rule objects to. */
export async function rewriteOf($: Engine, callId: string, { tool, input }: CheckQuestion): Promise<CallAnswer> {
  const { command } = input;
  const { config, permissionMode } = session;
  if (tool !== 'Bash' || typeof command !== 'string' || input.run_in_background) return {};
  if (!config?.active || permissionMode === 'plan' || !mayBeRewritten(command, config.settings, config.hasRtk))
    return {};
  if ((await $.tool.check({ tool, input })).decision !== 'allow') return {};
  const rewritten = await proposeRewrite($, callId, command);
  if (rewritten === undefined || (await wouldShowRewrite($))) return {};
  // With no description, the client names a command that it moved to the background by its text.
  const updatedInput = { ...input, description: input.description ?? command, command: rewritten };
  const verdict = await $.tool.check({ tool, input: updatedInput });
  if (verdict.decision !== 'allow' && !isDefaultAsk(verdict)) return {};
  originals.set(callId, input);
  return verdict.decision === 'allow' ? { updatedInput } : { updatedInput, allow: true };
}
