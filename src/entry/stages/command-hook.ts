import type { Runtime } from '../../config/runtime.ts';
import type { Decoder, Exchange } from '../../core/host.ts';
import { readPayload, writeReply } from '../../hosts/kit/hook-io.ts';
import { respond } from './respond.ts';

const CODECS = import.meta.glob<{ decode: Decoder<Runtime> }>('../../hosts/*/codec.ts', { eager: true });

function decode(host: string, env: NodeJS.ProcessEnv): Exchange<Runtime> | undefined {
  const codec = Object.entries(CODECS).find(([path]) => path.endsWith(`/${host}/codec.ts`))?.[1];
  if (!codec) throw new Error(`"${host}" is not a host with command hooks`);
  return codec.decode(readPayload(), env);
}

/** Answers the payload on standard input. */
export async function answerHook(host: string, env: NodeJS.ProcessEnv): Promise<void> {
  const reply = await respond(host, () => decode(host, env), env, { ownsProcess: true });
  if (reply !== undefined) writeReply(reply);
}
