import { spillwayHome } from '../../config/home.ts';
import type { Runtime } from '../../config/runtime.ts';
import type { HostCall } from '../../core/host.ts';
import { MAX_REPLACEMENT_CHARS } from '../../core/limits.ts';
import { withoutWrapping } from '../kit/in-process.ts';
import type { FinishedCall, RunContext } from './api.ts';
import { type Host, originOf } from './host.ts';
import type { CommandRecord } from './host-modules.ts';
import { hostCap, roomFor } from './host-view.ts';
import { obstacleToFetchBack } from './policy.ts';
import { callKey, processMemory, take } from './process-memory.ts';
import { innerCall, openResult } from './tool-results.ts';
import { isStoredPage, marked } from './untrusted.ts';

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
