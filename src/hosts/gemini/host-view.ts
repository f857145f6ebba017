import type { Unpacked } from './tool-results.ts';

const HEAD_SHARE = 0.2;
/** The client drops the end of any longer result. */
const MAX_RESULT_BYTES = 64 * 1024;
/** Leaves room under that for a notice and a pair of tags. */
const MAX_TAGGED_BYTES = MAX_RESULT_BYTES - 1000;
/** Stands in for the path of a file that the client has not named yet; only its length matters. */
const TYPICAL_PATH = '/home/user/.gemini/tmp/project/tool-outputs/session-0f8fad5b/run_shell_command_1.txt';

function firstBytes(text: string, bytes: number): string {
  return Buffer.from(text.slice(0, bytes)).toString('utf8', 0, bytes);
}

/** As many whole lines as reach the model with a closing tag still after them. */
export function fittingInTags(text: string): string {
  const start = firstBytes(text, MAX_TAGGED_BYTES);
  if (start === text) return text;
  const lines = start.split('\n').slice(0, -1);
  return `${lines.join('\n')}\n[spillway: only the first ${lines.length} of these lines fit in one result]`;
}

function bothEnds({ result: { text }, opening, closing }: Unpacked, maxChars: number): string {
  const headChars = Math.floor(maxChars * HEAD_SHARE);
  const tailChars = maxChars - headChars;
  const notice = `Output too large. Showing first ${headChars} and last ${tailChars} characters. For full output see: ${TYPICAL_PATH}`;
  const head = text.slice(0, Math.max(0, headChars - opening.length));
  const tail = text.slice(text.length - tailChars + closing.length);
  return `${notice}\n${head}\n\n... [${text.length - maxChars} characters omitted] ...\n\n${tail}`;
}

/**
 * What the client would send of a result: the baseline that a preview is measured against. The tags and status lines
 * go round a preview too, so they are counted on neither side.
 */
export function hostViewOf(unpacked: Unpacked, cutChars: number): string {
  const { tool, text } = unpacked.result;
  const isCut = (tool === 'shell' || tool === 'mcp') && text.length > cutChars;
  return firstBytes(isCut ? bothEnds(unpacked, cutChars) : text, MAX_RESULT_BYTES);
}
