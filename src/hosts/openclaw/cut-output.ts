import type { CommandRecord } from './host-modules.ts';

// Once any result middleware is registered, OpenClaw cuts every result to its first 100,000 characters, and a long
// command loses its ending and status. We take both from the host's own record of the command.

const CUT_CHARS = 100_000;
/** More of each end than the host would then send to any model. */
const KEPT_HEAD_CHARS = 80_000;
const KEPT_TAIL_CHARS = 16_000;

export const CUT_NOTE = '\n[This result was cut at 100,000 characters, so the text above is not its end.]';
export const DISCARDED_NOTE = '[earlier output was discarded';

/** The cut falls one short where it would split a character. */
export function wasCut(text: string): boolean {
  return text.length >= CUT_CHARS - 1;
}

function endingOf({ exitReason, exitCode, exitSignal }: CommandRecord): string {
  if (exitReason === 'exit') return exitCode ? `\n\n(Command exited with code ${exitCode})` : '';
  return `\n\n(Command did not finish: ${[exitReason, exitSignal].filter(Boolean).join(', ')})`;
}

/** The result as it was before the cut. `cut` is what is left of it, which may open with the host's warnings. */
export function uncutText(record: CommandRecord, cut: string): string {
  const output = record.aggregated.trim();
  const opening = cut.slice(0, Math.max(0, cut.indexOf(output.slice(0, 1000))));
  const discarded = record.totalOutputChars > record.aggregated.length;
  return (opening || (discarded ? `${DISCARDED_NOTE}]\n\n` : '')) + output + endingOf(record);
}

/** Both ends of a text, short enough for a middleware to give back. */
export function bothEnds(text: string): string {
  if (!wasCut(text)) return text;
  const omitted = text.length - KEPT_HEAD_CHARS - KEPT_TAIL_CHARS;
  return `${text.slice(0, KEPT_HEAD_CHARS)}\n[... ${omitted} characters omitted ...]\n${text.slice(-KEPT_TAIL_CHARS)}`;
}
