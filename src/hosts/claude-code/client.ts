import { findProgram } from '../../config/find-program.ts';
import { spillwayHome } from '../../config/home.ts';
import { isOlder } from '../../core/versions.ts';
import { versionOf } from '../kit/installation.ts';
import { lastSeenAt } from '../kit/last-seen.ts';
import { LEAST_MOD_CLIENT } from './capabilities.ts';

/** Which kind the last session was. Mods can be turned off remotely, so only a session can show that they are on. */
export function lastSession(env: NodeJS.ProcessEnv): 'mod' | 'no-mod' | undefined {
  const [mod = 0, noMod = 0] = (['mod', 'no-mod'] as const).map((part) =>
    lastSeenAt(spillwayHome(env), 'claude-code', part),
  );
  return mod + noMod === 0 ? undefined : mod >= noMod ? 'mod' : 'no-mod';
}

export function clientHasMods(env: NodeJS.ProcessEnv): boolean {
  const seen = lastSession(env);
  if (seen) return seen === 'mod';
  const client = findProgram('claude', env);
  return !client || !isOlder(versionOf(client, env), LEAST_MOD_CLIENT);
}
