import { MAX_OUTPUT_BYTES } from '../core/limits.ts';
import { shellQuoted } from '../core/shell-quote.ts';

const STOPPED_LINE = '[spillway: command stopped here, at the capture limit. It did not finish]';
/** The store's limit for one output, less room for that line. */
const CAPTURE_MAX_BYTES = MAX_OUTPUT_BYTES - 1024;

/**
 * Copies its input as it arrives, byte for byte, up to the limits. It is Perl because `head` holds output back and
 * cannot tell whether it cut any, and `awk` also mends a last line that has no newline.
 */
const LIMITER = [
  '($lines, $bytes) = @ARGV; $counts = $lines; $| = 1; binmode STDIN; binmode STDOUT;',
  'while (sysread STDIN, $chunk, 65536) { $kept = substr $chunk, 0, $bytes;',
  String.raw`if ($counts) { $kept = join "", grep { $lines and (/\n/ and $lines--, 1) } split /^/, $kept }`,
  String.raw`print $kept; $bytes -= length $kept; $break = $kept =~ /\n\z/ ? "" : "\n" if length $kept;`,
  String.raw`if (length($kept) < length($chunk)) { print $break, "${STOPPED_LINE}\n"; exit } }`,
].join(' ');

/** Where stdout and stderr go to one place, they share the pipe too, which keeps their order. */
const CHOOSE_STDERR = '[[ /dev/fd/1 -ef /dev/fd/2 ]] && spillway_stderr=1 || spillway_stderr=2';
/** The first stage's status, under bash's name and zsh's. With bash 3.2, Claude Code refuses one `${…}` inside another. */
// biome-ignore lint/suspicious/noTemplateCurlyInString: shell syntax
const FIRST_STATUS = '\\builtin set -- ${PIPESTATUS[@]-} ${pipestatus[@]-}; \\builtin exit $1';

/**
 * One pipeline under the cap, to stand where it stood, so that `cd`, `&&` and `||` around it work as before.
 * Every word that it adds is a keyword or is spelled so that no alias or function of the user's can take its place.
 * A `maxLines` of 0 sets no limit on lines.
 */
export function capped(command: string, maxLines: number): string {
  const perl = String.raw`\command perl -e ${shellQuoted(LIMITER)} ${maxLines} ${CAPTURE_MAX_BYTES} 2>/dev/null`;
  const pipeline = String.raw`{ ${command}; } 2>&$spillway_stderr | { ${perl} || \command cat; }`;
  return `( ${CHOOSE_STDERR}; ${pipeline}; ${FIRST_STATUS} )`;
}

/** If the cap stopped this output's command, says so in a few words for the model. */
export function whatCapCut(text: string): string | undefined {
  return text.includes(`\n${STOPPED_LINE}`) ? 'stopped at the capture limit, so every count is too low' : undefined;
}
