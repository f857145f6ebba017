import { linesOf } from '../core/lines.ts';
import { shellQuoted } from '../core/shell-quote.ts';
import { withSpansReplaced } from './edit.ts';
import type { Pipeline } from './parse.ts';

const CAPTURE_MAX_BYTES = 16 * 1024 * 1024;
/** How long a command may go on past the limit. One that ends in this time keeps its own status and its ending. */
const GRACE_SECONDS = 1;
const ENDING_LINES = 5;
const ENDING_MAX_BYTES = 4096;

const CUT_LINE = '[spillway: output cut here, at the capture limit. Its last lines follow]';
const STOPPED_LINE = '[spillway: command stopped here, at the capture limit. It did not finish]';

/**
 * Copies its input as it arrives, byte for byte, up to the limits. It is Perl because `head` holds output back and
 * cannot tell whether it cut any, and `awk` also mends a last line that has no newline.
 */
const LIMITER = [
  '($lines, $bytes) = @ARGV; $| = 1; binmode STDIN; binmode STDOUT;',
  'while ($rest eq "" and sysread STDIN, $chunk, 65536) {',
  '$kept = "";',
  String.raw`for (split /^/, substr $chunk, 0, $bytes) { $lines or last; $kept .= $_; $break = /\n/ ? "" : "\n"; $break or $lines-- }`,
  'print $kept; $bytes -= length $kept; $rest = substr $chunk, length $kept }',
  '$rest eq "" and exit;',
  String.raw`$SIG{ALRM} = sub { print $break, "${STOPPED_LINE}\n"; exit }; alarm ${GRACE_SECONDS};`,
  `do { $over += length $rest; $last = substr $last . $rest, -${ENDING_MAX_BYTES} } while sysread STDIN, $rest, 65536;`,
  `alarm 0; @ending = split /^/, $last; shift @ending while @ending > ${ENDING_LINES}; $last = join "", @ending;`,
  String.raw`print $break, "${CUT_LINE}\n" if $over > length $last; print $last`,
].join(' ');

/** Where stdout and stderr go to one place, they share the pipe too, which keeps their order. */
const KEEP_ORDER = '[ /dev/fd/9 -ef /dev/fd/2 ] && exec 2>&1; exec 9>&-';
// biome-ignore lint/suspicious/noTemplateCurlyInString: the first stage's status, as bash and then zsh spell it
const FIRST_STATUS = '"${PIPESTATUS[0]-${pipestatus[1]}}"';

/** Caps each of the pipelines where it stands, so that `cd`, `&&` and `||` around them work as before. */
export function withCap(command: string, pipelines: readonly Pipeline[], maxLines: number): string {
  const limiter = `{ perl -e ${shellQuoted(LIMITER)} ${maxLines} ${CAPTURE_MAX_BYTES} 2>/dev/null || command cat; }`;
  const capped = (text: string): string => `( { ${KEEP_ORDER}; ${text}; } | ${limiter}; exit ${FIRST_STATUS} ) 9>&1`;
  return withSpansReplaced(command, pipelines, capped);
}

/** Whether the cap cut this output short. */
export function wasStoppedByCap(text: string): boolean {
  return [CUT_LINE, STOPPED_LINE].some((line) => text.includes(`\n${line}`));
}

function headSuffix(maxLines: number): string {
  return ` | head -n ${maxLines}`;
}

/** The only cap that some hosts judge as they judge the command itself. It hides the pipeline's status. */
export function withHead(command: string, pipeline: Pipeline, maxLines: number): string {
  return withSpansReplaced(command, [pipeline], (text) => text + headSuffix(maxLines));
}

/** `head` says nothing when it cuts, so output that fills it is taken as cut. `command` is the text that was run. */
export function wasCutByHead(command: string, text: string, maxLines: number): boolean {
  return command.includes(headSuffix(maxLines)) && linesOf(text).length >= maxLines;
}
