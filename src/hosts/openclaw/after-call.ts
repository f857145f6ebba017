import { spillwayHome } from '../../config/home.ts';
import type { Runtime } from '../../config/runtime.ts';
import type { HostCall } from '../../core/host.ts';
import { MAX_REPLACEMENT_CHARS } from '../../core/limits.ts';
import { withoutWrapping } from '../kit/in-process.ts';
import type { FinishedCall, RunContext } from './api.ts';
import { callKey, type Host, originOf, processMemory, take } from './host.ts';
import type { CommandRecord } from './host-modules.ts';
import { obstacleToFetchBack } from './policy.ts';
import { innerCall, openResult } from './tool-results.ts';
import { isStoredPage, marked } from './untrusted.ts';

/** With no window known, OpenClaw's smallest cap is assumed, so that no saving is overstated. */
const ASSUMED_WINDOW_TOKENS = 32_000;
const WIDE_CHARACTERS = /[\p{Script=Han}\p{Script=Hiragana}\p{Script=Katakana}\p{Script=Hangul}]/gu;
/** How many characters the host counts for one of those. */
const WIDE_WEIGHT = 4;

/** The most of one result that OpenClaw sends to a model with this window, in characters. */
function hostCap(windowTokens: number = ASSUMED_WINDOW_TOKENS): number {
  const tier = windowTokens >= 200_000 ? 64_000 : windowTokens >= 100_000 ? 32_000 : 16_000;
  return Math.min(tier, Math.floor(windowTokens * 0.3) * 4);
}

/** How many characters of text like this fit under the cap. */
function roomFor(text: string, cap: number): number {
  const sample = text.slice(0, cap);
  const wide = sample.length - sample.replace(WIDE_CHARACTERS, '').length;
  return wide === 0 ? cap : Math.floor((cap * sample.length) / (sample.length + wide * (WIDE_WEIGHT - 1)));
}

/** `text` is the result as the host handed it over. The reply is the text to send in its place, if any. */
export function afterCall(
  host: Host,
  call: FinishedCall,
  context: RunContext,
  text: string,
  record: CommandRecord | undefined,
): HostCall<Runtime> | undefined {
  const { runs, rewritten } = processMemory();
  const written = take(rewritten, callKey(context.runId, call.toolCallId));
  const inner = innerCall(call, text, record);
  const opened = inner && openResult(inner, record);
  if (!opened || obstacleToFetchBack(host.api, context)) return undefined;

  const { wrap } = opened;
  const room = roomFor(text, hostCap(runs.get(context.runId ?? '')?.windowTokens));
  const isPage = opened.result.tool === 'read' && isStoredPage(opened.result.subject, spillwayHome(host.env));
  const hostText = (isPage ? marked(text) : text).slice(0, room);
  // The host masks a result only after we have stored it.
  const stored = host.modules?.redact(opened.result.text, { mode: 'off' }) ?? opened.result.text;
  const result = withoutWrapping({
    result: { ...opened.result, text: stored, subject: written ?? opened.result.subject, hostText },
    wrap,
  });
  const maxResultChars = Math.min(room, MAX_REPLACEMENT_CHARS) - wrap('').length;
  const can = { rewrite: 'none', replace: true, maxResultChars, maxContextChars: 0 } as const;
  return {
    event: { kind: 'after-tool', origin: originOf(host, context, call.cwd), can, callId: call.toolCallId, result },
    reply(decision) {
      if (decision.kind === 'replace') return wrap(decision.text);
      if (decision.kind === 'page') return `${decision.text}\n\n${decision.warning}`;
      return isPage ? marked(text) : undefined;
    },
  };
}
