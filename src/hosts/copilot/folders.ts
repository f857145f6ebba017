import { join, resolve } from 'node:path';
import { userHome } from '../../config/home.ts';

export function copilotFolder(env: NodeJS.ProcessEnv): string {
  return resolve(env.COPILOT_HOME || join(userHome(env), '.copilot'));
}

export function sessionsFolder(env: NodeJS.ProcessEnv): string {
  return join(copilotFolder(env), 'session-state');
}
