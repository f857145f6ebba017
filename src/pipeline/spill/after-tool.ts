import { ownRead } from '../../artifacts/own-read.ts';
import type { Runtime } from '../../config/runtime.ts';
import { type Decision, PASS } from '../../core/decisions.ts';
import type { AfterToolEvent, ToolResult } from '../../core/events.ts';
import { estimateResultTokens, estimateTokens } from '../../core/token-estimate.ts';
import { whatCapCut } from '../../shell/cap.ts';
import { artifactsFolder } from '../../store/layout.ts';
import { recordInLedger } from '../../store/ledger.ts';
import { chargeOwnRead } from './charge-read.ts';
import { spill } from './spill.ts';

function withCapNoted(result: ToolResult): ToolResult {
  const partial = result.tool === 'shell' ? whatCapCut(result.text) : undefined;
  return partial ? { ...result, partial } : result;
}

function decide(event: AfterToolEvent, runtime: Runtime): Decision {
  const { origin, can, callId } = event;
  const result = withCapNoted(event.result);
  const hostText = result.hostText ?? result.text;
  // Where we can only add text, that is worth its cost only when the host is about to lose some of the output.
  if (!can.replace && hostText.length >= result.text.length) return PASS;
  const spilled = spill({ result, can, origin }, runtime);
  if (!spilled) return PASS;

  const { id: artifact, shown, reduction, isPage } = spilled;
  const about = { op: 'spill', callId, tool: result.toolName, rule: reduction.rule, artifact } as const;
  const baseline = can.replace ? estimateResultTokens(hostText) : 0;
  const sent = isPage ? `${hostText.split('\n', reduction.shownLines).join('\n')}\n${shown}` : shown;
  recordInLedger(runtime, origin, { ...about, baseline, returned: estimateTokens(sent) });
  if (isPage) return { kind: 'page', text: reduction.body, lines: reduction.shownLines, warning: shown, artifact };
  return can.replace ? { kind: 'replace', text: shown, artifact } : { kind: 'context', text: shown };
}

/** Stores a bulky result and gives the model a preview of it. What is read back from the store is never shortened. */
export function afterTool(event: AfterToolEvent, runtime: Runtime): Decision {
  const read = ownRead(event.result, artifactsFolder(runtime.home));
  if (read) chargeOwnRead(read, event, runtime);
  else if (event.storeOnly) spill(event, runtime);
  else return decide(event, runtime);
  return PASS;
}
