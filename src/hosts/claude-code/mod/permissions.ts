import { mayReadStore, namesArtifactFile } from '../../../artifacts/store-names.ts';
import { withoutRunWrapper } from '../run-wrapper.ts';
import { ask, session } from './bridge.ts';
import type { CheckQuestion, Engine, Verdict } from './engine.ts';
import { isDefaultAsk } from './rewrites.ts';

/** Whether a call only reads our store, and the client would ask about it merely for not knowing it. */
export async function isOwnRead($: Engine, question: CheckQuestion): Promise<boolean> {
  const { tool, input } = question;
  const { command } = input;
  const folder = session.config?.artifactsFolder;
  if (folder === undefined) return false;
  if (tool === 'Read' || tool === 'Grep')
    return namesArtifactFile(input.file_path ?? input.path, folder) && isDefaultAsk(await $.tool.check(question));
  if (tool !== 'Bash' || typeof command !== 'string' || !mayReadStore(command, folder)) return false;
  const rest = (await ask($, 'ownCall', { command }))?.rest;
  if (rest === undefined || !isDefaultAsk(await $.tool.check(question))) return false;
  return (await $.tool.check({ tool, input: { ...input, command: rest } })).decision === 'allow';
}

/** The user's deny or ask rule on a command inside `spillway run`, which the client would not look for there. */
export async function ruleOnWrapped($: Engine, { tool, input }: CheckQuestion): Promise<Verdict | undefined> {
  const command = tool === 'Bash' && typeof input.command === 'string' ? withoutRunWrapper(input.command) : undefined;
  if (command === undefined) return undefined;
  const verdict = await $.tool.check({ tool, input: { ...input, command } });
  return verdict.rule && verdict.decision !== 'allow' ? verdict : undefined;
}
