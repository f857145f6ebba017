import { chooseSweep } from '../../compression/sweep/choose.ts';
import type { Runtime } from '../../config/runtime.ts';
import type { Settings } from '../../config/schema.ts';
import { estimateResultTokens } from '../../core/token-estimate.ts';
import { thinkingTokens } from '../../cost/request-facts.ts';
import { tokenScale } from '../../cost/token-scale.ts';
import { noteUsesIn } from '../../prompt-cache/brief-listings.ts';
import { newToolHistory } from '../../prompt-cache/defer-tools.ts';
import { type ToolHistory, withFirstLoad } from '../../prompt-cache/tool-history.ts';
import type { CallKind, Message, ToolCall } from '../../sessions/message.ts';
import type { Transcript } from '../../sessions/reader.ts';
import { type ModelRequest, toThread } from '../../sessions/thread.ts';
import type { Source } from '../derived.ts';
import { newSight } from './fetch-backs.ts';
import { previewerFor } from './recorded-result.ts';

/** Calls that take time by themselves. A long wait for any other is a wait for the user's answer or permission. */
const SLOW_KINDS: readonly CallKind[] = ['shell', 'agent', 'mcp'];

/** A result that the pipeline would have shortened. Sizes are in the model's tokens. */
interface Spill {
  /** The number of the first request that carried it. */
  at: number;
  rule: string;
  wholeTokens: number;
  shownTokens: number;
}

export interface RecordedRequest extends Pick<ModelRequest, 'usage' | 'startedAt' | 'opensContext' | 'after'> {
  /** What the agent waited for after its reply. */
  waitsFor: 'tool' | 'user' | 'prompt';
  tools: string[];
  results: number;
  resultTokens: number;
  cutByHost: number;
  spills: Spill[];
  /** The shortened results that its calls could not have been written without. */
  fetchBacks: Spill[];
  /** On a host where history is swept: what a sweep would take of the reply and its results, and the reply's thinking. */
  sweepable?: { freedTokens: number; thinkingTokens: number };
}

/** All that a replay needs of one transcript, as plain JSON. It holds counts and names, and none of the conversation. */
export interface Recording extends Omit<Transcript, 'messages'>, Pick<ToolHistory, 'lastUsedAt' | 'missedOnHost'> {
  requests: RecordedRequest[];
  usedServers: string[];
}

/** A server's resources are read through the host's own tools or named with `@`, and its prompts are typed as commands. */
function serversUsedIn({ calls, typed = [] }: Message): string[] {
  const names = [
    ...calls.map(({ kind, target, input }) => (kind === 'mcp' ? target : input.server)),
    ...typed.map(({ about = '' }) => /^\/(?:mcp__)?(.+?)(?:__|:)/.exec(about)?.[1]),
    ...typed.flatMap(({ text }) => Array.from(text.matchAll(/(?:^|\s)@([\w-]+):/g), ([, server]) => server)),
  ];
  return names.flatMap((name) => (typeof name === 'string' ? name.replace(/[^\w-]/g, '_') : []));
}

function waitsFor({ calls }: Message): RecordedRequest['waitsFor'] {
  if (calls.length === 0) return 'prompt';
  return calls.some(({ kind }) => SLOW_KINDS.includes(kind)) ? 'tool' : 'user';
}

function sweepable(request: ModelRequest, answers: Message[], settings: Settings): RecordedRequest['sweepable'] {
  const options = { settings: { ...settings, 'longSessions.keepRecent': 0 }, model: request.usage.model };
  const { freedTokens } = chooseSweep([request.reply, ...answers], options);
  return { freedTokens, thinkingTokens: thinkingTokens(request) };
}

/** Does once for a transcript all that does not depend on prices, or on what the policies decide. */
export function toRecording(runtime: Runtime, { reader, path }: Source): Recording {
  const [transcript, preview] = [reader.read(path), previewerFor(runtime, reader)];
  const calls = new Map<string, ToolCall>();
  let sight = newSight<Spill>();
  const all = toThread(transcript).requests;
  const requests = all.map((request, at): RecordedRequest => {
    const { usage, startedAt, opensContext, after, sent, reply } = request;
    const tokensIn = (text: string): number => Math.round(estimateResultTokens(text) * tokenScale(usage.model));
    const counts = { results: 0, resultTokens: 0, cutByHost: 0 };
    const spills: Spill[] = [];
    if (opensContext) sight = newSight();
    for (const { text } of sent) sight.show(text);
    for (const result of sent.flatMap(({ results }) => results)) {
      const [call, wholeTokens] = [calls.get(result.callId), tokensIn(result.text)];
      const shown = call && preview(call, result);
      counts.results++;
      counts.resultTokens += wholeTokens;
      if (shown === 'cut-by-host') counts.cutByHost++;
      sight.show(typeof shown === 'object' ? shown.text : result.text);
      if (typeof shown !== 'object') continue;
      const spill = { at, rule: shown.rule, wholeTokens, shownTokens: tokensIn(shown.text) };
      spills.push(spill);
      sight.hide(result.text, spill);
    }
    for (const call of reply.calls) calls.set(call.id, call);
    return {
      ...{ usage, startedAt, opensContext, after, ...counts, spills },
      waitsFor: waitsFor(reply),
      tools: reply.calls.map(({ name }) => name),
      fetchBacks: sight.fetchFor(reply),
      sweepable: reader.canSweep ? sweepable(request, all[at + 1]?.sent ?? [], runtime.settings) : undefined,
    };
  });
  const { messages, ...about } = transcript;
  const { deferrableTools, loadTool = '' } = reader.levers ?? {};
  const uses = noteUsesIn(newToolHistory(), messages, deferrableTools);
  const { lastUsedAt, missedOnHost } =
    withFirstLoad(uses, all, { loadTool, hostVersion: about.hostVersion ?? '' }) ?? uses;
  return { ...about, requests, lastUsedAt, missedOnHost, usedServers: [...new Set(messages.flatMap(serversUsedIn))] };
}
