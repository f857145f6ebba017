import type { OpenClawApi } from '../hosts/openclaw/api.ts';
import { registerWithOpenClaw } from '../hosts/openclaw/plugin.ts';
import type { OpencodeHooks, OpencodeInput } from '../hosts/opencode/api.ts';
import { opencodeHooks } from '../hosts/opencode/plugin.ts';
import { respond } from './stages/respond.ts';

/** The plugin of the hosts that load us into their own process. OpenClaw calls `register`, and opencode `server`. */
export default {
  id: 'spillway',
  name: 'Spillway',
  register: (api: OpenClawApi): void => registerWithOpenClaw(api, respond, process.env),
  server: async (input: OpencodeInput): Promise<OpencodeHooks> => opencodeHooks(input, respond, process.env),
};
