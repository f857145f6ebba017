import { execaSync } from 'execa';
import { findProgram } from '../../config/find-program.ts';
import { spillwayHome } from '../../config/home.ts';
import { isOlder } from '../../core/versions.ts';
import { lastSeenAt } from '../kit/last-seen.ts';
import { LEAST_MOD_CLIENT } from './capabilities.ts';

const CLIENT_ANSWER_MS = 10_000;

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
  const options = { env, extendEnv: false, reject: false, timeout: CLIENT_ANSWER_MS };
  return !client || !isOlder(execaSync(client, ['--version'], options).stdout, LEAST_MOD_CLIENT);
}
