import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import * as z from 'zod/mini';
import { ownCalls } from '../../artifacts/own-read.ts';
import { projectAt } from '../../config/project.ts';
import type { Origin } from '../../core/events.ts';
import { HANDED_SAVE_START, type HandedSave, isSave } from '../../core/handed-save.ts';
import { parseRecord } from '../../store/files.ts';

const saveSchema = z.object({ args: z.array(z.string()), input: z.string(), cwd: z.string() });

/** The shell chose the value of a word that it expands, but that word must not turn out to be a flag. */
function wasTyped({ args }: HandedSave, typed: readonly string[]): boolean {
  const agrees = (word: string, at: number): boolean =>
    word === args[at] || (/[$`]/.test(word) && args[at]?.startsWith('-') === false);
  return isSave(args) && args.length === typed.length && typed.every(agrees);
}

/**
 * The saves that a command's output hands over, by line. Any program can print such a line, so there are none unless
 * they are, one for one, the saves that the command itself names: those that the user's permission rules have seen.
 */
export function handedSaves(command: string, lines: readonly string[]): Map<number, HandedSave> {
  const typed = ownCalls(command).filter(isSave);
  const marked = lines.flatMap((line, at) => (line.startsWith(HANDED_SAVE_START) ? [at] : []));
  const saves = marked.flatMap((at, nth) => {
    const save = parseRecord(String(lines[at]).slice(HANDED_SAVE_START.length), saveSchema);
    return save && wasTyped(save, typed[nth] ?? []) ? [[at, save] as const] : [];
  });
  return new Map(saves.length === marked.length && saves.length === typed.length ? saves : []);
}

/** Does the saves, and gives the output with each one's real answer in place. Gives undefined if there were none. */
export function finishSaves(
  { subject, text }: { subject: string; text: string },
  { cwd, session }: Origin,
  env: NodeJS.ProcessEnv,
  deadlineMs: number,
): string | undefined {
  const lines = text.split('\n');
  const saves = handedSaves(subject, lines);
  for (const [at, { args, input, cwd: savedFrom }] of saves) {
    lines[at] = 'Not saved: in the sandbox, a save must be made in the project of the session.';
    if (projectAt(savedFrom).key !== projectAt(cwd).key) continue;
    const { stdout, stderr, error } = spawnSync(process.execPath, [join(__dirname, 'cli.cjs'), ...args], {
      cwd,
      input,
      env: { ...env, CLAUDE_CODE_SESSION_ID: session, SANDBOX_RUNTIME: '' },
      encoding: 'utf8',
      timeout: Math.ceil(deadlineMs / saves.size),
    });
    lines[at] = `${stdout ?? ''}${stderr ?? ''}`.trimEnd() || `Not saved: ${error?.message}`;
  }
  return saves.size > 0 ? lines.join('\n') : undefined;
}
