import { readPayload, writeReply } from '../../hosts/kit/hook-io.ts';
import { HOSTS } from '../tables/hosts.ts';
import { respond } from './respond.ts';

/** Answers the payload on standard input. */
export async function answerHook(host: string, env: NodeJS.ProcessEnv): Promise<void> {
  const codec = await HOSTS[host]?.codec?.();
  const decode: Parameters<typeof respond>[1] = () => {
    if (!codec) throw new Error(`"${host}" is not a host with command hooks`);
    return codec.decode(readPayload(), env);
  };
  const reply = await respond(host, decode, env);
  if (reply !== undefined) writeReply(reply);
}
