import { join, resolve } from 'node:path';
import { expandHome, userHome } from '../../config/home.ts';

export function agentFolder(env: NodeJS.ProcessEnv): string {
  return resolve(expandHome(env.PI_CODING_AGENT_DIR || join(userHome(env), '.pi', 'agent'), env));
}
