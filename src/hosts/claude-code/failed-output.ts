import { appendFileSync, lstatSync, readFileSync, rmSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { MAX_OUTPUT_BYTES } from '../../core/limits.ts';
import { shellQuoted } from '../../core/shell-quote.ts';
import { MINUTE_MS } from '../../core/time.ts';
import { ifPresent, namesIn, OWNER_ONLY_FILE } from '../../store/files.ts';
import { fileNameFor } from '../../store/layout.ts';
import { type FileOutput, HEAD_BYTES, readOutputFile, readSlice } from '../../store/output-file.ts';
import type { Payload } from './payloads.ts';

// The client sends a command's output to a file, and when the command fails it reads the first 30,000 characters and
// deletes the file. An exit trap copies it first, beside the original, and the hook removes the copy. Unlike a wrapper or
// a suffix, the trap is no part of the command, so permissions, other hooks, the status and the working directory stay
// as they are. It must be a copy: the client does not read an output file that has a second hard link.

const CUT_MARK = /\n\n\.\.\. \[\d+ characters truncated\] \.\.\.\n\n/;
/** More than the most that the client can be set to read back. */
const READ_BACK_BYTES = 600_000;
const COMPARED_CHARS = 1000;
const ORPHAN_AFTER_MS = 10 * MINUTE_MS;
/** In blocks of 512 bytes; under the least that the client can be set to show, it cuts nothing. */
const MIN_KEPT_BLOCKS = 7;

/** The client's own temporary folders for this project; its versions and systems differ in which one they use. */
function scratchFolders({ transcript_path }: Payload, env: NodeJS.ProcessEnv): string[] {
  if (!transcript_path || !process.getuid) return [];
  const roots = env.CLAUDE_CODE_TMPDIR ? [env.CLAUDE_CODE_TMPDIR] : [...new Set([env.TMPDIR || '/tmp', '/tmp'])];
  return roots.map((root) => join(root, `claude-${process.getuid?.()}`, basename(dirname(transcript_path))));
}

const copyPrefix = (payload: Payload): string => `spillway-${fileNameFor(payload.session_id)}.`;

/** Finds the file behind descriptor 3 and copies it, or both its ends, to a name that holds the status (`$1`). */
function copyScript(folders: readonly string[], prefix: string): string {
  const ends = `head -c ${HEAD_BYTES + 1} "$f" && tail -c ${MAX_OUTPUT_BYTES - HEAD_BYTES} "$f"`;
  return [
    'set +eu -- "$1" $(command ls -iL /dev/fd/3)',
    `f=$(command find ${folders.map(shellQuoted).join(' ')} -maxdepth 3 -inum "$2" -size +${MIN_KEPT_BLOCKS})`,
    '[ -f "$f" ] || exit',
    `to=\${f%/*/*/*}/${shellQuoted(prefix)}`,
    'umask 077',
    `if [ $(command wc -c <"$f") -le ${MAX_OUTPUT_BYTES} ]; then command cat "$f"; else ${ends}; fi >"$to"part.$$ && command mv "$to"part.$$ "$to$1.$$"`,
  ].join('; ');
}

/** Adds the trap to the script that the client runs before each of this session's commands. */
export function keepFailedOutputs(payload: Payload, env: NodeJS.ProcessEnv): void {
  const script = env.CLAUDE_ENV_FILE;
  const folders = scratchFolders(payload, env);
  if (!script || folders.length === 0) return;
  const copy = `(PATH=/usr/bin:/bin:$PATH; unset IFS; ${copyScript(folders, copyPrefix(payload))})`;
  const onExit = `{ set -- "$?"; [ "$1" = 0 ] || ${copy} || :; } 3>&1 >/dev/null 2>&1`;
  const line = `[ -n "\${BASH_VERSION-}" ] && [ -n "$(trap -p EXIT)" ] || trap ${shellQuoted(onExit)} EXIT\n`;
  if (ifPresent(() => readFileSync(script, 'utf8'))?.includes(line)) return;
  appendFileSync(script, line, { mode: OWNER_ONLY_FILE });
}

function keptFiles(payload: Payload, env: NodeJS.ProcessEnv, prefix: string): string[] {
  return scratchFolders(payload, env).flatMap((folder) =>
    namesIn(folder)
      .filter((name) => name.startsWith(prefix))
      .map((name) => join(folder, name)),
  );
}

/** Removes the copies of this session that no hook came for, and those that other sessions left long ago. */
export function dropKeptOutputs(payload: Payload, env: NodeJS.ProcessEnv): void {
  for (const path of keptFiles(payload, env, 'spillway-')) {
    const age = Date.now() - (ifPresent(() => lstatSync(path).ctimeMs) ?? 0);
    if (basename(path).startsWith(copyPrefix(payload)) || age > ORPHAN_AFTER_MS) rmSync(path, { force: true });
  }
}

export function wasCutByHost(shown: string): boolean {
  return CUT_MARK.test(shown);
}

/** Takes the whole output of a failed command, if exactly one kept file agrees with what the client showed of it. */
export function takeFailedOutput(
  payload: Payload,
  env: NodeJS.ProcessEnv,
  status: number,
  shown: string,
): FileOutput | undefined {
  const [head = '', tail = head] = shown.split(CUT_MARK);
  // A cut may fall inside a character, so the outermost ones are not compared.
  const [start, end] = [
    head.trim().slice(0, COMPARED_CHARS).slice(0, -2),
    tail.trim().slice(-COMPARED_CHARS).slice(2, -2),
  ];
  if (start === '') return undefined;
  const matches = keptFiles(payload, env, `${copyPrefix(payload)}${status}.`).filter((path) => {
    const opening = ifPresent(() => readSlice(path, 0, READ_BACK_BYTES)) ?? '';
    return opening.trimStart().startsWith(start) && opening.includes(end);
  });
  const [only] = matches;
  try {
    return only && matches.length === 1 && wasCutByHost(shown) ? readOutputFile(only) : undefined;
  } finally {
    for (const path of matches) rmSync(path, { force: true });
  }
}
