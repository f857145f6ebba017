import { spillwayHome } from '../../config/home.ts';
import { despiteFaults } from '../../store/faults.ts';
import { afterCall } from './after-call.ts';
import type { FinishedCall, RunContext, ToolOutput } from './api.ts';
import { bothEnds, CUT_NOTE, wasCut } from './cut-output.ts';
import { callKey, HOST_NAME, type Host, processMemory, take } from './host.ts';
import { obstacleToShortening } from './policy.ts';
import { innerCall, onlyText } from './tool-results.ts';

/** It must not throw: OpenClaw would send the model an error in place of the result. */
async function replacementFor(host: Host, call: FinishedCall, context: RunContext): Promise<ToolOutput | undefined> {
  const safely = (step: () => string | undefined): string | undefined =>
    despiteFaults(spillwayHome(host.env), `${HOST_NAME} after-tool`, step);
  const record = take(processMemory().commands, callKey(context.runId, call.toolCallId));
  const given = safely(() => onlyText(call.result));
  if (given === undefined) return undefined;
  const reply = await host.ask(() => afterCall(host, call, context, given, record));
  // The cut is there because of us, so it is mended even when the pipeline stands aside or fails.
  const mended = (): string | undefined =>
    wasCut(given) ? ((record && innerCall(call, given, record)?.text) ?? given + CUT_NOTE) : undefined;
  const text = typeof reply === 'string' ? reply : safely(mended);
  return text === undefined ? undefined : { ...call.result, content: [{ type: 'text', text: bothEnds(text) }] };
}

export function shortenResults(host: Host): void {
  const { api, modules } = host;
  const runningCommand = modules?.runningCommand;
  // A middleware must not cost long results their endings, which is worse than no previews.
  if (!runningCommand || obstacleToShortening(api)) return;
  // The host lists a command only while it runs, and announces its first output.
  const stopListening = api.runtime.events.onAgentEvent(({ runId, stream, data }) => {
    const commandId = stream === 'tool' ? data?.partialResult?.details?.sessionId : undefined;
    const record = commandId === undefined ? undefined : runningCommand(commandId);
    if (record) processMemory().commands.set(callKey(runId, data?.toolCallId), record);
  });
  api.lifecycle.onDispose?.(stopListening);
  api.registerAgentToolResultMiddleware(
    async (call, context) => {
      const result = await replacementFor(host, call, context);
      return result && { result };
    },
    { runtimes: ['openclaw'] },
  );
}
