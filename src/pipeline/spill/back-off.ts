import { sessionArtifacts } from '../../artifacts/index-log.ts';
import type { OwnRead } from '../../artifacts/own-read.ts';
import type { Runtime } from '../../config/runtime.ts';
import type { AfterToolEvent, ToolResult } from '../../core/events.ts';
import { fingerprint } from '../../core/fingerprint.ts';
import { MINUTE_MS } from '../../core/time.ts';
import { estimateResultTokens } from '../../core/token-estimate.ts';
import { noteSetback } from '../../store/back-off.ts';
import { rememberPreview, takeLastPreview } from '../../store/last-preview.ts';
import { recordInLedger } from '../../store/ledger.ts';

type ReadCall = Pick<AfterToolEvent, 'origin' | 'callId'> & {
  result: Pick<ToolResult, 'toolName' | 'subject' | 'text' | 'hostText'>;
};

const RERUN_WINDOW_MS = 10 * MINUTE_MS;
const COMPARED_CHARS = 4000;

/** The command before its first pipe: an agent that missed something runs the same thing into another filter. */
function producerOf(command: string): string {
  return (command.split(/(?<!\|)\|(?!\|)/, 1)[0] ?? '').replace('2>&1', '').trim();
}

function outputPrint(text: string): string {
  return fingerprint(`${text.length}${text.slice(-COMPARED_CHARS)}`);
}

/**
 * Charges what the agent read back, and widens the rule whose preview was not enough. The commands charge nothing
 * themselves, as only a hook knows that their output reached a model.
 */
export function chargeOwnRead(op: OwnRead, { origin, callId, result }: ReadCall, runtime: Runtime): void {
  const words = (op === 'fetch-back' && result.subject.match(/\b[a-z0-9]{4,8}\b/g)) || [];
  const source = sessionArtifacts(runtime.home, origin.session).find(({ id }) =>
    words.some((word) => id.startsWith(word)),
  );
  const returned = estimateResultTokens(result.hostText ?? result.text);
  const about = { callId, tool: result.toolName, rule: source?.rule, artifact: source?.id };
  recordInLedger(runtime, origin, { op, ...about, baseline: 0, returned });
  takeLastPreview(runtime.home, origin.session);
  if (source) noteSetback(runtime, source.rule, 'fetch-back');
}

export function watchForRerun(
  { origin, result }: AfterToolEvent,
  artifact: string,
  rule: string,
  runtime: Runtime,
): void {
  const prints = {
    command: fingerprint(producerOf(result.subject)),
    line: fingerprint(result.subject),
    output: outputPrint(result.text),
  };
  rememberPreview(runtime.home, origin.session, { version: 1, at: runtime.now(), artifact, rule, ...prints });
}

/**
 * Whether this shell call only repeats the one just previewed, to see more of it: the same output again, or the same
 * command into another filter. A run with new output is ordinary work, such as testing a fix. Widens the rule if so.
 */
export function noticeRerun(
  { origin, result }: AfterToolEvent,
  runtime: Runtime,
): { rule: string; artifact: string } | undefined {
  const last = takeLastPreview(runtime.home, origin.session);
  const producer = producerOf(result.subject);
  if (!last || runtime.now() - last.at > RERUN_WINDOW_MS || last.command !== fingerprint(producer)) return undefined;
  const isNewFilter = result.subject.includes('|') && last.line !== fingerprint(result.subject);
  const refiltered = isNewFilter && result.text.length < runtime.settings.maxInlineChars;
  if (!refiltered && last.output !== outputPrint(result.text)) return undefined;
  noteSetback(runtime, last.rule, 'rerun');
  return { rule: last.rule, artifact: last.artifact };
}
