import { callKey, type StandingStubs, stubbedInput } from '../../compression/sweep/standing-stubs.ts';
import { asCount, asFields, asText, type Fields } from '../../sessions/fields.ts';
import { toThread } from '../../sessions/thread.ts';
import { type HistoryFormat, objectionToReplacing, type Request, type SweepMemory } from '../kit/request-sweep.ts';
import { emptyTranscript } from '../kit/transcript-parts.ts';
import type { CompactionConfig, Model, ToolArgs } from './api.ts';
import { type OpencodeMessage, toMessages } from './messages.ts';

// opencode's own figures.
const MAX_OUTPUT_TOKENS = 32_000;
const RESERVED_TOKENS = 20_000;

const ADDED_FILE = /(?<=^\*\*\* Add File: ).+$/gm;

function withStub(part: Fields, { result, input }: StandingStubs['calls'][string]): Fields {
  const state = asFields(part.state);
  const text = result !== undefined && { [state.status === 'error' ? 'error' : 'output']: result };
  return { ...part, state: { ...state, ...text, ...(input && { input: stubbedInput(state.input, input) }) } };
}

function withStubs({ info, parts }: OpencodeMessage, { calls, changedAt }: StandingStubs): OpencodeMessage {
  const { created, completed } = asFields(info.time);
  // A reply is created before its request is made, so the one that follows a sweep is older than the sweep.
  const isOutdated = asCount(completed ?? created) <= changedAt;
  const kept = isOutdated ? parts.filter(({ type }) => type !== 'reasoning') : parts;
  const stubbed = kept.map((part) => {
    const stub = part.type === 'tool' && calls[callKey(created, part.callID)];
    return stub ? withStub(part, stub) : part;
  });
  return { info, parts: stubbed };
}

export const HISTORY: HistoryFormat<OpencodeMessage> = {
  read: (rows) => rows.flatMap((row) => toMessages(row)),
  apply: (rows, stubs) => rows.map((row) => withStubs(row, stubs)),
};

/** The size at which opencode summarises. The model is known from a process's second request on. */
function compactsAt(model: Model | undefined, { reserved }: CompactionConfig): number | undefined {
  if (!model?.limit?.context) return undefined;
  const { context, input, output } = model.limit;
  const reply = Math.min(output || MAX_OUTPUT_TOKENS, MAX_OUTPUT_TOKENS);
  return input ? input - (reserved ?? Math.min(RESERVED_TOKENS, reply)) : context - reply;
}

export function threadFacts(
  rows: readonly OpencodeMessage[],
  model: Model | undefined,
  compaction: CompactionConfig,
): Request<OpencodeMessage>['thread'] {
  return {
    requests: () => toThread({ ...emptyTranscript(), messages: HISTORY.read(rows) }).requests,
    compactsAt: compactsAt(model, compaction),
    isPrunedByHost: compaction.prune,
  };
}

function replacedFiles(tool: string, args: ToolArgs): unknown[] {
  if (tool === 'apply_patch') return asText(args.patchText).match(ADDED_FILE) ?? [];
  return tool === 'write' ? [args.filePath] : [];
}

export function objectionToWrite(memory: SweepMemory, cwd: string, tool: string, args: ToolArgs): string | undefined {
  return replacedFiles(tool, args)
    .map((path) => objectionToReplacing(memory, cwd, path))
    .find(Boolean);
}
