import type { Runtime } from '../../config/runtime.ts';
import type { AfterToolEvent, ToolResult } from '../../core/events.ts';
import type { HostCall } from '../../core/host.ts';
import { CAN, NEVER_SHORTENED_CHARS } from '../kit/command-hooks/exchanges.ts';
import { type Call, inputText } from '../kit/command-hooks/payload.ts';
import { rivals } from './hook-files.ts';
import { type RecordedCommand, recordedCommand } from './session-record.ts';

/** Codex cuts the middle out of a longer replacement. */
const MAX_REPLACEMENT_BYTES = 10_000;
const CUT_FOR_MODEL = 'Warning: truncated output (';
const CUT_FOR_RECORD = '\n... command output truncated for persistence ...\n';

/** How many characters of this text fit in a replacement, even if a preview picks the ones with the most bytes. */
function charsThatFit(text: string): number {
  const surplusOf = (piece: string): number => Buffer.byteLength(piece) - piece.length;
  const pieces = (text.match(/[^\n]{1,200}/g) ?? [])
    .map((piece) => ({ chars: piece.length, surplus: surplusOf(piece) }))
    .sort((a, b) => b.surplus / b.chars - a.surplus / a.chars);
  let room = MAX_REPLACEMENT_BYTES;
  let taken = 0;
  for (const { chars, surplus } of pieces) {
    if (taken >= room) break;
    taken += chars;
    room -= surplus;
  }
  return room;
}

/** The hook is given what the model would be. Where that was cut, the record often has more. */
function outputOf(sent: string, recorded: RecordedCommand | undefined): Pick<ToolResult, 'text' | 'partial'> {
  if (!sent.startsWith(CUT_FOR_MODEL)) return { text: sent };
  const text = recorded && recorded.output.length > sent.length ? recorded.output : sent;
  return { text, partial: text === sent || text.includes(CUT_FOR_RECORD) ? 'Codex cut the middle' : undefined };
}

export function afterShell({ payload, origin, env }: Call): HostCall<Runtime> | undefined {
  const { tool_response: sent, tool_use_id: callId, transcript_path: transcript } = payload;
  if (typeof sent !== 'string' || !callId) return undefined;
  const call = { tool: 'shell', toolName: 'Bash', subject: inputText(payload, 'command') } as const;
  const asSent: AfterToolEvent = { kind: 'after-tool', origin, can: CAN, callId, result: { ...call, text: sent } };
  if (sent.length < NEVER_SHORTENED_CHARS) {
    return { event: asSent, reply: () => undefined };
  }
  // Another hook may withhold or redact this result, and a preview or a recall would go round it.
  if (rivals(env, origin.cwd).length > 0) return undefined;
  const recorded = transcript ? recordedCommand(transcript, callId) : undefined;
  const result = { ...call, ...outputOf(sent, recorded), exitCode: recorded?.exitCode, hostText: sent };
  // A replacement takes the status line with it, so there is none without a status to put back.
  if (!recorded?.direct) return { event: { ...asSent, result, storeOnly: true }, reply: () => undefined };
  const maxResultChars = Math.min(charsThatFit(result.text), sent.length);
  return {
    event: { ...asSent, can: { ...CAN, replace: true, maxResultChars }, result },
    // Despite its name, `continue: false` only swaps the result, and the turn goes on.
    reply: (decision) => (decision.kind === 'replace' ? { continue: false, stopReason: decision.text } : undefined),
  };
}
