import { readsArtifact, withoutOwnCall, withoutRunWrapper } from '../own-calls.ts';
import { session } from './bridge.ts';
import type { CallAnswer, CheckQuestion, Engine, Next, ToolCall, Verdict } from './engine.ts';
import { capOf, rewriteByBundle } from './planning.ts';
import { recentCalls } from './recent-calls.ts';

export const rewrites = recentCalls<{ original: string; rewritten: string }>();

/** A prompt that no rule, hook, setting or plugin asked for: the client just does not know the command. */
function isDefaultAsk({ decision, rule, hook, setting, plugin }: Verdict): boolean {
  return decision === 'ask' && !rule && !hook && !setting && !plugin;
}

/** Rewrites only what the user's hooks left alone and the client would run unasked, into what no rule objects to. */
export async function onBeforeCall($: Engine, call: ToolCall, next: Next<ToolCall, CallAnswer>): Promise<CallAnswer> {
  const answer = await next(call);
  const { tool, tool_use_id, ...input } = call;
  const { command } = input;
  const { config, permissionMode } = session;
  if (tool !== 'Bash' || typeof command !== 'string' || input.run_in_background) return answer;
  if (!config?.active || config.settings.execRewriteBackend === 'off' || permissionMode === 'plan') return answer;
  if (answer.allow || answer.ask !== undefined || answer.deny !== undefined || answer.updatedInput) return answer;
  const capped = await capOf($, command, config);
  if (capped === undefined || (await $.tool.check({ tool, input })).decision !== 'allow') return answer;
  const asksRtk = config.hasRtk && config.settings.execRewriteBackend !== 'head';
  if (!asksRtk && config.settings.execRewriteBackend === 'rtk') return answer;
  const rewritten = asksRtk ? await rewriteByBundle($, tool_use_id, input) : capped;
  if (rewritten === undefined) return answer;
  const updatedInput = { ...input, command: rewritten };
  const verdict = await $.tool.check({ tool, input: updatedInput });
  if (verdict.decision !== 'allow' && !isDefaultAsk(verdict)) return answer;
  rewrites.set(tool_use_id, { original: command, rewritten });
  return { ...answer, updatedInput };
}

async function isOurs($: Engine, { tool, input, tool_use_id = '' }: CheckQuestion): Promise<boolean> {
  if (tool === 'Read' || tool === 'Grep')
    return !!session.config && readsArtifact(input, session.config.artifactsFolder);
  if (tool !== 'Bash' || typeof input.command !== 'string') return false;
  if (rewrites.get(tool_use_id)?.rewritten === input.command) return true;
  const rest = withoutOwnCall(input.command);
  if (rest === undefined) return false;
  return (await $.tool.check({ tool, input: { ...input, command: rest } })).decision === 'allow';
}

/** The user's deny or ask rule on a command inside `spillway run`, which the client would not look for there. */
async function ruleOnWrapped($: Engine, { tool, input }: CheckQuestion): Promise<Verdict | undefined> {
  const command = tool === 'Bash' && typeof input.command === 'string' ? withoutRunWrapper(input.command) : undefined;
  if (command === undefined) return undefined;
  const verdict = await $.tool.check({ tool, input: { ...input, command } });
  return verdict.rule && verdict.decision !== 'allow' ? verdict : undefined;
}

/** Lifts the client's default prompt from our own rewrite of an allowed command, and from a read of our store. */
export async function onCheck(
  $: Engine,
  question: CheckQuestion,
  next: Next<CheckQuestion, Verdict>,
): Promise<Verdict> {
  const verdict = await next(question);
  const stricter = verdict.decision === 'deny' ? undefined : await ruleOnWrapped($, question);
  if (stricter) return stricter;
  const lifted = session.config?.settings.enabled && isDefaultAsk(verdict) && (await isOurs($, question));
  return lifted ? { decision: 'allow' } : verdict;
}
