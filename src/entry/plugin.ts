import type { OpenClawApi } from '../hosts/openclaw/api.ts';
import { registerWithOpenClaw } from '../hosts/openclaw/plugin.ts';
import type { OpencodeHooks, OpencodeInput } from '../hosts/opencode/api.ts';
import { opencodeHooks } from '../hosts/opencode/plugin.ts';
import type { PiApi } from '../hosts/pi/api.ts';
import { extendPi } from '../hosts/pi/extension.ts';
import { respond } from './stages/respond.ts';

/** The plugin of the hosts that load us into their own process. OpenClaw calls `register`, opencode `server`, and pi `extend`. */
export default {
  id: 'spillway',
  name: 'Spillway',
  register: (api: OpenClawApi): void => registerWithOpenClaw(api, respond, process.env),
  server: async (input: OpencodeInput): Promise<OpencodeHooks> => opencodeHooks(input, respond, process.env),
  extend: (pi: PiApi): Promise<void> => extendPi(pi, respond, process.env),
};
