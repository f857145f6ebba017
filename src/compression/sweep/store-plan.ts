import { type CallStore, callStore } from '../../artifacts/store-call.ts';
import { storeText } from '../../artifacts/store-text.ts';
import type { Runtime } from '../../config/runtime.ts';
import type { Origin } from '../../core/events.ts';
import { countedForModel } from '../../core/figures.ts';
import { clipped } from '../../core/lines.ts';
import { markersIn } from '../../core/marker.ts';
import { SWEEP_RULE, type SweptPart } from '../../cost/record-levers.ts';
import { outcomeOf } from '../outcome.ts';
import type { ToolUse } from '../tool-uses.ts';
import { movingStrings, type SweepPlan } from './choose.ts';
import { type CallStubs, changeStubs, type StandingStubs } from './standing-stubs.ts';

// Every word of a stub is paid for in each later request, and a sweep leaves hundreds of them. The call stays above it,
// and our tool's description says how to get its text back.

const MAX_REASON_CHARS = 120;

function stub(id: string, ...notes: (string | undefined)[]): string {
  return `[spillway ${id}: swept ${notes.filter(Boolean).join(', ')}]`;
}

function resultStub(store: CallStore, use: ToolUse, note?: string): string {
  const { result } = use;
  const images = store.images(use, result).map(({ id }) => stub(id, 'image', note));
  if (result.text === '') return images.join('\n');
  const { id, lineCount } = store.result(use, result);
  const { verdict, reason } = outcomeOf(use, result) ?? {};
  const why = reason ? [clipped(reason, MAX_REASON_CHARS)] : [];
  return [stub(id, countedForModel(lineCount, 'line'), verdict, note), ...why, ...images].join('\n');
}

function inputStubs(store: CallStore, use: ToolUse): Record<string, string> {
  return Object.fromEntries(
    movingStrings(use).map(({ place, text, keptStart }) => [
      place,
      keptStart + stub(store.input(use, text).id, 'text'),
    ]),
  );
}

/** Stores all that a plan takes, and the `thinking` that goes with it, and then adds its stubs to those standing. */
export function storePlan(
  runtime: Runtime,
  origin: Origin,
  { items }: SweepPlan,
  thinking: string,
  standing: StandingStubs,
): SweptPart[] {
  const store = callStore(runtime, origin, SWEEP_RULE);
  const about = { tool: 'thinking', subject: 'the agent’s earlier thinking', rule: SWEEP_RULE };
  const note = thinking && `earlier thinking is in ${storeText(runtime, origin, about, thinking).id}`;
  const firstResult = items.find(({ part }) => part === 'result');
  const calls = { ...standing.calls };
  const parts = items.map((item): SweptPart => {
    const { part, use, tokens } = item;
    const made: CallStubs =
      part === 'input'
        ? { input: inputStubs(store, use) }
        : { result: resultStub(store, use, item === firstResult ? note : undefined) };
    calls[use.id] = { ...calls[use.id], ...made };
    const text = made.result ?? Object.values(made.input ?? {}).join('');
    return { callId: use.id, tool: use.name, artifact: markersIn(text)[0]?.id ?? '', tokens, stub: text };
  });
  changeStubs(runtime, origin.session, calls);
  return parts;
}
