import type { HistoryFormat, PromptFacts } from '../../compression/sweep/request.ts';
import { bindsThinking } from '../../compression/sweep/routes.ts';
import { type CallStubs, callKey, type StandingStubs, stubbedInput } from '../../compression/sweep/standing-stubs.ts';
import { asCount, asFields, asText, type Fields } from '../../sessions/fields.ts';
import { toThread } from '../../sessions/thread.ts';
import { emptyTranscript } from '../kit/transcript-parts.ts';
import type { CompactionConfig, Model, OpencodeInput } from './api.ts';
import { type OpencodeMessage, toMessages } from './messages.ts';

// opencode's own figures.
const MAX_OUTPUT_TOKENS = 32_000;
const RESERVED_TOKENS = 20_000;

function withStub(part: Fields, { result, input }: CallStubs): Fields {
  const state = asFields(part.state);
  const text = result !== undefined && { [state.status === 'error' ? 'error' : 'output']: result };
  return { ...part, state: { ...state, ...text, ...(input && { input: stubbedInput(state.input, input) }) } };
}

/** OpenRouter's provider keeps a second copy of the thinking on a reply's other parts. */
function withoutThinking(parts: readonly Fields[]): Fields[] {
  return parts
    .filter(({ type }) => type !== 'reasoning')
    .map((part) => {
      const { openrouter, ...metadata } = asFields(part.metadata);
      return openrouter ? { ...part, metadata } : part;
    });
}

function withStubs({ info, parts }: OpencodeMessage, { calls, changedAt }: StandingStubs): OpencodeMessage {
  const { created, completed } = asFields(info.time);
  // A reply is created before its request is made, so the one that follows a sweep is older than the sweep.
  const isOutdated = asCount(completed ?? created) <= changedAt && bindsThinking(asText(info.modelID));
  const stubbed = (isOutdated ? withoutThinking(parts) : parts).map((part) => {
    const stub = part.type === 'tool' && calls[callKey(created, part.callID)];
    return stub ? withStub(part, stub) : part;
  });
  return { info, parts: stubbed };
}

export const HISTORY: HistoryFormat<OpencodeMessage> = {
  read: (rows) => rows.flatMap((row) => toMessages(row)),
  apply: (rows, stubs) => rows.map((row) => withStubs(row, stubs)),
};

/** The size at which opencode summarises. */
function compactsAt(model: Model | undefined, { auto, reserved }: CompactionConfig): number | undefined {
  if (!model?.limit?.context || auto === false) return undefined;
  const { context, input, output } = model.limit;
  const reply = Math.min(output || MAX_OUTPUT_TOKENS, MAX_OUTPUT_TOKENS);
  return input ? input - (reserved ?? Math.min(RESERVED_TOKENS, reply)) : context - reply;
}

export async function promptFacts(
  client: OpencodeInput['client'],
  rows: readonly OpencodeMessage[],
  compaction: CompactionConfig,
): Promise<PromptFacts> {
  const { providerID, modelID } = asFields(rows.at(-1)?.info.model);
  const route = { provider: asText(providerID), model: asText(modelID) };
  const listed = await client.config.providers().catch(() => undefined);
  const model = listed?.data?.providers.find(({ id }) => id === route.provider)?.models[route.model];
  const { requests } = toThread({ ...emptyTranscript(), messages: HISTORY.read(rows) });
  return { route, requests, compactsAt: compactsAt(model, compaction) };
}
