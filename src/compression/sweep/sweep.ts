import { type ArtifactInfo, sessionArtifacts } from '../../artifacts/index-log.ts';
import type { Runtime } from '../../config/runtime.ts';
import type { Origin } from '../../core/events.ts';
import { estimateTokens } from '../../core/token-estimate.ts';
import type { Replacements } from '../../hosts/claude-code/swept-rows.ts';
import { type LedgerEntry, recordInLedger } from '../../store/ledger.ts';
import { readState, updateState } from '../checkpoint/session-state.ts';
import { type SweepItem, type SweepPlan, sweptInput } from '../policy/sweep.ts';
import { keepItem, SWEEP_RULE } from './keep-item.ts';
import { bodyStub, resultStub } from './stub.ts';

function stubFor({ call, result }: SweepItem, { id, lineCount, exitCode, summary, masked }: ArtifactInfo): string {
  const outcome = exitCode ? `exit ${exitCode}` : result.isError ? 'failed' : 'ok';
  const file = call.name === 'Read' && !result.isError ? call.path : undefined;
  return resultStub({ id, lineCount, outcome, keyLine: summary[0], masked, file });
}

/**
 * Stores every item of a plan, and has `rebuild` put the stubs in. If either throws, nothing is recorded as saved, and
 * the caller must leave the conversation as it is.
 */
export function sweep<Rebuilt>(
  runtime: Runtime,
  origin: Origin,
  plan: SweepPlan,
  rebuild: (replacements: Replacements) => Rebuilt,
): Rebuilt {
  const { home } = runtime;
  const stored = new Map(sessionArtifacts(home, origin.session).map((info) => [info.id, info]));
  const replacements: Replacements = { results: new Map(), inputs: new Map() };
  const entries = plan.items.map((item): LedgerEntry => {
    const { call, part, text } = item;
    const info = keepItem(runtime, origin, item, stored);
    const about = { op: 'sweep', callId: call.id, tool: call.name, rule: SWEEP_RULE, artifact: info.id } as const;
    if (part === 'result') {
      const stub = stubFor(item, info);
      replacements.results.set(call.id, stub);
      return { ...about, baseline: estimateTokens(text), returned: estimateTokens(stub) };
    }
    const input = sweptInput(call, bodyStub(info.id));
    replacements.inputs.set(call.id, input);
    return {
      ...about,
      baseline: estimateTokens(JSON.stringify(call.input)),
      returned: estimateTokens(JSON.stringify(input)),
    };
  });
  const rebuilt = rebuild(replacements);
  const sweptTokens = (readState(home, origin.session).sweptTokens ?? 0) + plan.freedTokens;
  updateState(home, origin.session, { isSweeping: true, sweptTokens });
  for (const entry of entries) recordInLedger(runtime, origin, entry);
  return rebuilt;
}
