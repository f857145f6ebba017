import { shellQuoted } from '../core/shell-quote.ts';

/** In bash 3.2 a trap turns some failures, such as an unset variable under `set -eu`, into successes. */
// biome-ignore lint/suspicious/noTemplateCurlyInString: shell syntax
const BASH_TAKES_TRAP = '[[ ${BASH_VERSINFO-0} -ge 4 && -z $(\\builtin trap -p EXIT) ]]';

/** zsh lists no traps in a subshell, so it lists them into the first of these files that it can write. */
function zshTakesTrap(listFiles: readonly string[]): string {
  const tests = listFiles
    .map(shellQuoted)
    .map((file) => `{ \\builtin trap 1<>${file} && [[ -f ${file} && $(<${file}) != *EXIT* ]]; }`);
  return `[[ -n \${ZSH_VERSION-} ]] && { ${tests.join(' || ')}; } 2>/dev/null`;
}

/**
 * Shell text that has `command` run in silence if the shell exits with a failure, with the status in `$1` and the
 * shell's output on descriptor 3. It sets no trap where the user has one, or where one would change a status.
 */
export function onFailedExit(command: string, listFiles: readonly string[]): string {
  const body = `{ \\builtin set -- "$?"; [[ $1 == 0 ]] || ${command} || \\builtin :; } 3>&1 >/dev/null 2>&1`;
  const inBash = `\\builtin trap ${shellQuoted(body)} EXIT`;
  // A function defined under `emulate` runs with default options, so a command's `set -x` does not trace it.
  const inZsh = `\\builtin emulate -R zsh -c ${shellQuoted(`TRAPEXIT() { ${body}; }`)}`;
  return `if ${BASH_TAKES_TRAP}; then ${inBash}; elif ${zshTakesTrap(listFiles)}; then ${inZsh}; fi`;
}
