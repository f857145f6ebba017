import { existsSync } from 'node:fs';
import { createInterface } from 'node:readline';
import { spillwayHome } from '../config/home.ts';
import { useCompiledCode } from '../store/compiled-code.ts';

/** A huge result leaves the process this large, and ending it is the one sure way to give the memory back. */
const MAX_RESIDENT_BYTES = 256 * 1024 * 1024;

/** The child of Claude Code's mod: a line of JSON in, a line out, until its input ends with the session. */
async function main({ argv, env, stdin, stdout }: NodeJS.Process): Promise<void> {
  const saveCompiledCode = useCompiledCode(spillwayHome(env));
  const { answerMod } = await import('./stages/mod-request.ts');
  for await (const line of createInterface({ input: stdin })) {
    // An uninstall removes the path that we were started by. The mod stays loaded, and from then on is as if turned off.
    const isInstalled = existsSync(argv[1] ?? '');
    const reply = await answerMod(line, isInstalled ? env : { ...env, SPILLWAY_ENABLED: 'false' });
    const isLast = process.memoryUsage.rss() > MAX_RESIDENT_BYTES || undefined;
    stdout.write(`${JSON.stringify({ ...reply, isLast })}\n`);
  }
  saveCompiledCode();
}

main(process).catch(() => process.exit(1));
