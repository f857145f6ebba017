import { FETCH_DESCRIPTION, FETCH_SCHEMA } from '../../kit/fetch-tool.ts';
import { ask, session } from './bridge.ts';
import type { ClassicPayload, Engine, Next, ToolCall } from './engine.ts';
import { applyDenyRules } from './permissions.ts';
import { FETCH_TOOL, type WayBack } from './protocol.ts';
import { isDefaultAsk } from './rewrites.ts';

/** These are given every tool that only reads. Any other kind of subagent may have a list of its own. */
const AGENTS_WITH_OUR_TOOL = ['general-purpose', 'Explore', 'Plan', 'fork'];

/** The answers for the main thread, which take the client a few milliseconds each. Rules can change between prompts. */
let checked: Promise<WayBack[]> | undefined;
/** The session and the client's settings when its artifacts were last judged. */
let judgedUnder: string | undefined;

export function forgetWaysBack(): void {
  checked = undefined;
}

export async function registerFetchTool($: Engine): Promise<void> {
  await $.tool
    .register({
      name: 'fetch',
      description: FETCH_DESCRIPTION,
      inputSchema: FETCH_SCHEMA,
      isDeferred: false,
      isReadOnly: true,
      isConcurrencySafe: true,
    })
    // An organisation may forbid added tools, and previews then name another way back.
    .catch(() => undefined);
}

/** The client allows the call, or would ask only because it does not know it. */
async function isUnopposed($: Engine, tool: string, input: object): Promise<boolean> {
  const verdict = await $.tool.check({ tool, input });
  return verdict.decision === 'allow' || (isDefaultAsk(verdict) && verdict.ceiling === undefined);
}

/** A prompt may be given stored lines with no call at all, so the store must know beforehand what the rules deny. */
async function judgeAgainIfChanged($: Engine, settings: string): Promise<void> {
  const now = `${session.transcript} ${settings}`;
  const hasNothingStored = session.isNew && !judgedUnder?.startsWith(`${session.transcript} `);
  if (now !== judgedUnder && !hasNothingStored) await applyDenyRules($, { tool: FETCH_TOOL, input: {} });
  judgedUnder = now;
}

async function openWays($: Engine): Promise<WayBack[]> {
  const tools = (await $.tool.list()).map(({ name }) => name);
  const isFree = async (tool: string, input: object): Promise<boolean> =>
    tools.includes(tool) && isUnopposed($, tool, input);
  const [hasTool, canRead, canRun, settings] = await Promise.all([
    isFree(FETCH_TOOL, {}),
    isFree('Read', { file_path: `${session.config?.artifactsFolder}/aaaaaaaa.json` }),
    isFree('Bash', { command: 'spillway show aaaaaaaa' }),
    $.settings.read(),
  ]);
  await judgeAgainIfChanged($, JSON.stringify(settings));
  const ways = { tool: hasTool, file: canRead, shell: canRun && !settings.sandbox?.enabled };
  return (['tool', 'file', 'shell'] as const).filter((way) => ways[way]);
}

/** Undefined where the thread has no way back that is sure to work, and then nothing may be hidden from it. */
export async function wayBack(
  $: Engine,
  { agent_type: agent, permission_mode: mode }: Pick<ClassicPayload, 'agent_type' | 'permission_mode'>,
  toolsUsed: readonly string[],
): Promise<WayBack | undefined> {
  checked ??= openWays($);
  const hasEveryTool = agent === undefined || AGENTS_WITH_OUR_TOOL.includes(agent);
  const isUsable = {
    tool: hasEveryTool,
    file: hasEveryTool || toolsUsed.includes('Read') || toolsUsed.includes('Grep'),
    shell: mode !== 'plan' && (hasEveryTool || toolsUsed.includes('Bash')),
  };
  return (await checked).find((way) => isUsable[way]);
}

/** Answers ahead of the permission check, which in plan mode would ask about any added tool. A user's rule still holds. */
export async function onFetch($: Engine, call: ToolCall, _next: Next<ToolCall, object>): Promise<object> {
  const { tool: _tool, tool_use_id: callId, agentId, ...input } = call;
  if (!(await isUnopposed($, FETCH_TOOL, {}))) return { deny: 'A permission rule covers this tool.' };
  const isJudged = await applyDenyRules($, { tool: FETCH_TOOL, input });
  const answer = isJudged && (await ask($, 'fetch', { callId, input }, agentId));
  if (answer?.image) {
    const { mediaType: media_type, base64: data } = answer.image;
    return { result: [{ type: 'image', source: { type: 'base64', media_type, data } }] };
  }
  if (answer) return answer.isError ? { deny: answer.text } : { result: answer.text };
  return { deny: `Spillway could not answer. Read ID.json in ${session.config?.artifactsFolder} instead.` };
}
