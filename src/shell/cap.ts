import { shellQuoted } from '../core/shell-quote.ts';

const CAPTURE_MAX_BYTES = 16 * 1024 * 1024;
/** How far a command may go on past the limit. One that ends within both keeps its own status and its ending. */
const GRACE_SECONDS = 10;
const GRACE_BYTES = 48 * 1024 * 1024;
const ENDING_LINES = 40;
const ENDING_MAX_BYTES = 8192;

const CUT_MARK = '[spillway: output cut here, at the capture limit.';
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
  String.raw`sub stop { print $break, "${STOPPED_LINE}\n"; exit } $SIG{ALRM} = \&stop; alarm ${GRACE_SECONDS};`,
  String.raw`do { $over += length $rest; $over > ${GRACE_BYTES} and stop; $cut += $rest =~ tr/\n//;`,
  `$last = substr $last . $rest, -${ENDING_MAX_BYTES} } while sysread STDIN, $rest, 65536;`,
  'alarm 0; @ending = split /^/, $last; shift @ending if $over > length $last;',
  String.raw`shift @ending while @ending > ${ENDING_LINES}; $last = join "", @ending; $cut -= $last =~ tr/\n//;`,
  String.raw`print $break, "${CUT_MARK} $cut lines are left out. Its last lines follow]\n" if $over > length $last;`,
  'print $last',
].join(' ');

/** Where stdout and stderr go to one place, they share the pipe too, which keeps their order. */
const CHOOSE_STDERR = '[[ /dev/fd/1 -ef /dev/fd/2 ]] && spillway_stderr=1 || spillway_stderr=2';
/** The first stage's status, under bash's name and zsh's. With bash 3.2, Claude Code refuses one `${…}` inside another. */
// biome-ignore lint/suspicious/noTemplateCurlyInString: shell syntax
const FIRST_STATUS = '\\builtin set -- ${PIPESTATUS[@]-} ${pipestatus[@]-}; \\builtin exit $1';

/**
 * One pipeline under the cap, to stand where it stood, so that `cd`, `&&` and `||` around it work as before.
 * Every word that it adds is a keyword or is spelled so that no alias or function of the user's can take its place.
 */
export function capped(command: string, maxLines: number): string {
  const perl = String.raw`\command perl -e ${shellQuoted(LIMITER)} ${maxLines} ${CAPTURE_MAX_BYTES} 2>/dev/null`;
  const pipeline = String.raw`{ ${command}; } 2>&$spillway_stderr | { ${perl} || \command cat; }`;
  return `( ${CHOOSE_STDERR}; ${pipeline}; ${FIRST_STATUS} )`;
}

/** If the cap cut this output short, says so in a few words for the model. */
export function whatCapCut(text: string): string | undefined {
  if (text.includes(`\n${STOPPED_LINE}`)) return 'cut at the capture limit and stopped, so every count is too low';
  const at = text.lastIndexOf(`\n${CUT_MARK} `);
  if (at < 0) return undefined;
  const lines = Number.parseInt(text.slice(at + CUT_MARK.length + 1), 10);
  return `cut at the capture limit, so ${lines} more lines are neither stored nor counted`;
}
