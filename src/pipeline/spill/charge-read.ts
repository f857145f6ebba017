import { sessionArtifacts } from '../../artifacts/index-log.ts';
import type { OwnRead } from '../../artifacts/own-read.ts';
import type { Runtime } from '../../config/runtime.ts';
import type { AfterToolEvent, ToolResult } from '../../core/events.ts';
import { estimateResultTokens } from '../../core/token-estimate.ts';
import { recordInLedger } from '../../store/ledger.ts';

type ReadCall = Pick<AfterToolEvent, 'origin' | 'callId'> & {
  result: Pick<ToolResult, 'toolName' | 'subject' | 'text' | 'hostText'>;
};

/**
 * Charges what the agent read back. The commands charge nothing themselves, as only a hook knows that their output
 * reached a model.
 */
export function chargeOwnRead(op: OwnRead, { origin, callId, result }: ReadCall, runtime: Runtime): void {
  const words = (op === 'fetch-back' && result.subject.match(/\b[a-z0-9]{4,8}\b/g)) || [];
  const source = sessionArtifacts(runtime.home, origin.session).find(({ id }) =>
    words.some((word) => id.startsWith(word)),
  );
  const returned = estimateResultTokens(result.hostText ?? result.text);
  const about = { callId, tool: result.toolName, rule: source?.rule, artifact: source?.id };
  recordInLedger(runtime, origin, { op, ...about, baseline: 0, returned });
}
