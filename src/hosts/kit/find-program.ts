import { findProgram } from '../../config/find-program.ts';

/** Whether a host's program is on PATH. It is not started. */
export function isOnPath(program: string, env: NodeJS.ProcessEnv): boolean {
  return [program, `${program}.cmd`].some((name) => findProgram(name, env) !== undefined);
}
