import { whyUnwritable } from '../artifacts/check-store.ts';
import { spillwayHome } from '../config/home.ts';
import { handedSaveLine } from '../core/handed-save.ts';
import type { CliContext } from './command.ts';
import { hasInput, readStdin } from './stdin.ts';

/** More than any memory or checkpoint may hold. The save itself names the exact limit. */
const MAX_INPUT_BYTES = 2_000_000;

/** In a sandbox that cannot write to the store, leaves a save to the hook. Gives false where it can be done here. */
export async function handOverSave(args: string[], { cwd, env, stdin, stderr }: CliContext): Promise<boolean> {
  if (!env.SANDBOX_RUNTIME || !whyUnwritable(spillwayHome(env))) return false;
  const input = (await hasInput(stdin)) ? await readStdin(stdin, MAX_INPUT_BYTES) : '';
  // Not to standard output, which a caller may be throwing away.
  stderr.write(handedSaveLine({ args, input, cwd }));
  return true;
}
