import { mayBeStoreRead } from '../../../artifacts/store-names.ts';
import { withoutRunWrapper } from '../run-wrapper.ts';
import { ask, session } from './bridge.ts';
import type { CheckQuestion, Engine, Verdict } from './engine.ts';
import { isDefaultAsk } from './rewrites.ts';

/** Each verdict is a round trip to the client, so past this many they are kept while its settings stay the same. */
const FRESHLY_JUDGED = 50;
let judged: { settings: string; verdicts: Map<string, Promise<Verdict>> } | undefined;

/** The client will not judge a tool that the session lacks, such as a gone server's. Any deny rule on it then counts. */
async function onAbsentTool($: Engine, tool: string, error: unknown): Promise<Verdict> {
  if ((await $.tool.list()).some(({ name }) => name === tool)) throw error;
  const { deny = [] } = (await $.settings.read()).permissions ?? {};
  const rule = deny
    .map((each) => each.replace(/\(.*/s, ''))
    .find((name) => `${tool}__`.startsWith(name.endsWith('*') ? name.slice(0, -1) : `${name}__`));
  return { decision: rule ? 'deny' : 'allow', rule };
}

/**
 * Has the client judge the calls whose results a read of our store would give, and the store withhold those that a rule
 * now denies. Gives undefined if that could not be done.
 */
export async function applyDenyRules(
  $: Engine,
  question: CheckQuestion,
): Promise<{ rest?: string; isAnyDenied: boolean } | undefined> {
  const answer = await ask($, 'storeRead', question);
  if (!answer) return undefined;
  const { reads, rest } = answer;
  const settings =
    reads.flatMap(({ calls }) => calls).length > FRESHLY_JUDGED ? JSON.stringify(await $.settings.read()) : undefined;
  if (settings !== undefined && settings !== judged?.settings) judged = { settings, verdicts: new Map() };
  const verdicts = (settings !== undefined && judged?.verdicts) || new Map<string, Promise<Verdict>>();
  const isDeniedNow = async (call: CheckQuestion): Promise<boolean> => {
    const key = JSON.stringify(call);
    if (!verdicts.has(key))
      verdicts.set(
        key,
        $.tool.check(call).catch((error) => onAbsentTool($, call.tool, error)),
      );
    const verdict = await verdicts.get(key);
    return verdict?.decision === 'deny' && verdict.rule !== undefined;
  };
  const denials = await Promise.all(
    reads.map(async ({ calls }) => (await Promise.all(calls.map(isDeniedNow))).includes(true)),
  );
  const idsWhere = (isDenied: boolean): string[] =>
    reads.filter((_, at) => denials[at] === isDenied).map(({ id }) => id);
  const hasChanged = reads.some(({ isDenied }, at) => isDenied !== denials[at]);
  if (hasChanged && !(await ask($, 'denied', { denied: idsWhere(true), allowed: idsWhere(false) }))) return undefined;
  return { rest, isAnyDenied: denials.includes(true) };
}

/** Whether a call only reads what its session stored, and the client would ask about it merely for not knowing it. */
export async function isOwnRead($: Engine, question: CheckQuestion): Promise<boolean> {
  const { tool, input } = question;
  const folder = session.config?.artifactsFolder;
  if (folder === undefined || !mayBeStoreRead(question, folder)) return false;
  const read = await applyDenyRules($, question);
  if (read?.rest === undefined || !isDefaultAsk(await $.tool.check(question))) return false;
  // Our commands withhold what is denied, but the client's own tools would not.
  if (tool !== 'Bash') return !read.isAnyDenied;
  return (await $.tool.check({ tool, input: { ...input, command: read.rest } })).decision === 'allow';
}

/** The user's deny or ask rule on a command inside `spillway run`, which the client would not look for there. */
export async function ruleOnWrapped($: Engine, { tool, input }: CheckQuestion): Promise<Verdict | undefined> {
  const command = tool === 'Bash' && typeof input.command === 'string' ? withoutRunWrapper(input.command) : undefined;
  if (command === undefined) return undefined;
  const verdict = await $.tool.check({ tool, input: { ...input, command } });
  return verdict.rule && verdict.decision !== 'allow' ? verdict : undefined;
}
