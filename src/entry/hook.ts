import type { Runtime } from '../config/runtime.ts';
import type { Decoder, Exchange } from '../core/host.ts';
import { readPayload, writeReply } from '../hosts/hook-io.ts';
import { respond } from './stages/respond.ts';

const CODECS = import.meta.glob<{ decode: Decoder<Runtime> }>('../hosts/*/codec.ts', { eager: true });
const host = process.argv[2] ?? '';

function decode(): Exchange<Runtime> | undefined {
  const codec = Object.entries(CODECS).find(([path]) => path.endsWith(`/${host}/codec.ts`))?.[1];
  if (!codec) throw new Error(`"${host}" is not a host with command hooks`);
  return codec.decode(readPayload(), process.env);
}

respond(host, decode, process.env)
  .then((reply) => reply !== undefined && writeReply(reply))
  .catch(() => {
    // The host has stopped listening, and a hook that exits non-zero would be shown to the user as an error.
  });
