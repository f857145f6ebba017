import type { ArtifactInfo } from '../../artifacts/index-log.ts';
import { type CallStore, callStore } from '../../artifacts/store-call.ts';
import { storeText } from '../../artifacts/store-text.ts';
import { type WaysBack, wayBack } from '../../artifacts/way-back.ts';
import type { Runtime } from '../../config/runtime.ts';
import type { Origin } from '../../core/events.ts';
import { countedForModel } from '../../core/figures.ts';
import { recordSweep, SWEEP_RULE, type SweptPart } from '../../cost/record-levers.ts';
import type { Message, ToolCall } from '../../sessions/message.ts';
import { type LiveThread, saveThread } from '../live-thread.ts';
import { noteSweep, type SweepItem, type SweepPlan, sweptInput } from '../policy/sweep.ts';
import { inputStub, resultStub } from './stub.ts';

/** What stands in place of each swept part, by call id. */
export interface Stubs {
  results: Map<string, string>;
  inputs: Map<string, ToolCall['input']>;
}

export interface Sweep {
  origin: Origin;
  thread: LiveThread;
  /** The present context, and the policy's choice from it. */
  messages: readonly Message[];
  plan: SweepPlan;
  can: WaysBack;
  /** The size at which the host would have summarised by itself. */
  compactsAt?: number;
}

interface Stored {
  artifacts: ArtifactInfo[];
  stub: string;
}

function sweepResult(runtime: Runtime, { can }: Sweep, item: SweepItem, store: CallStore, note?: string): Stored {
  const { call, result } = item;
  const text = result.text === '' ? undefined : store.result(call, result);
  const artifacts = [...(text ? [text] : []), ...store.images(call, result)];
  const lines = artifacts.map((artifact) => {
    const { id, exitCode, lineCount, masked, summary, subject } = artifact;
    const about = { subject, path: call.path };
    // Our tool's description says how to get a stub's text back.
    const way = !can.fetchTool && wayBack(id, can, runtime.home);
    if (artifact !== text) return resultStub({ id, ...about, notes: ['image', way, note] });
    const status = exitCode ? `exit ${exitCode}` : result.isError ? 'failed' : 'ok';
    const notes = [status, countedForModel(lineCount, 'line'), masked ? `${masked} masked` : undefined, way, note];
    return resultStub({ id, ...about, notes, reason: result.isError ? summary[0] : undefined });
  });
  return { artifacts, stub: lines.join('\n') };
}

function sweepInput(store: CallStore, call: ToolCall): Stored & { input: ToolCall['input'] } {
  const artifacts: ArtifactInfo[] = [];
  const input = sweptInput(call, (text) => {
    const artifact = store.input(call, text);
    artifacts.push(artifact);
    return inputStub(artifact.id);
  });
  return { artifacts, input, stub: artifacts.map(({ id }) => inputStub(id)).join('') };
}

/**
 * Stores everything that a plan takes, and has `rebuild` put the stubs in and take the thinking out. If either throws,
 * nothing is recorded as saved, and the caller must leave the conversation as it is.
 */
export function carryOutSweep<Rebuilt>(runtime: Runtime, sweep: Sweep, rebuild: (stubs: Stubs) => Rebuilt): Rebuilt {
  const { origin, thread, messages, plan, compactsAt } = sweep;
  const store = callStore(runtime, origin, SWEEP_RULE);
  const thought = messages.flatMap(({ thinking }) => thinking?.text || []).join('\n\n');
  const about = { tool: 'thinking', subject: 'the agent’s earlier thinking', rule: SWEEP_RULE };
  const thinking = thought ? storeText(runtime, origin, about, thought) : undefined;
  const stubs: Stubs = { results: new Map(), inputs: new Map() };
  const swept = new Set(thread.swept);
  const parts = plan.items.map((item): SweptPart => {
    const { call, tokens } = item;
    const note = thinking && stubs.results.size === 0 ? `earlier thinking is in ${thinking.id}` : undefined;
    const input = item.part === 'input' ? sweepInput(store, call) : undefined;
    const { artifacts, stub } = input ?? sweepResult(runtime, sweep, item, store, note);
    if (input) stubs.inputs.set(call.id, input.input);
    else stubs.results.set(call.id, stub);
    for (const { id } of artifacts) swept.add(id);
    if (call.kind === 'read' && call.path) swept.add(call.path);
    return { callId: call.id, tool: call.name, artifact: artifacts[0]?.id ?? '', tokens, stub };
  });
  const rebuilt = rebuild(stubs);
  saveThread(runtime, origin, { ...thread, state: noteSweep(thread.state, plan), swept: [...swept] });
  recordSweep(runtime, origin, { parts, thinkingTokens: thread.state.thinkingTokens, compactsAt });
  return rebuilt;
}
