import { mayReadStore, namesArtifactFile } from '../../../artifacts/store-names.ts';
import { withoutRunWrapper } from '../run-wrapper.ts';
import { ask, session } from './bridge.ts';
import type { CheckQuestion, Engine, Next, Verdict } from './engine.ts';
import { isDefaultAsk, rewrites } from './rewrites.ts';

async function isOurs($: Engine, { tool, input, tool_use_id = '' }: CheckQuestion, folder: string): Promise<boolean> {
  if (tool === 'Read' || tool === 'Grep') return namesArtifactFile(input.file_path ?? input.path, folder);
  const { command } = input;
  if (tool !== 'Bash' || typeof command !== 'string') return false;
  if (rewrites.get(tool_use_id)?.rewritten === command) return true;
  const rest = mayReadStore(command, folder) ? (await ask($, 'ownCall', { command }))?.rest : undefined;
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
  const { config } = session;
  const isLifted = config && isDefaultAsk(verdict) && (await isOurs($, question, config.artifactsFolder));
  return isLifted ? { decision: 'allow' } : verdict;
}
