import type { Reply } from '../../hosts/claude-code/mod/protocol.ts';
import { configFor, decodeRequest } from '../../hosts/claude-code/tasks/requests.ts';
import { parseJsonPayload } from '../../hosts/kit/hook-io.ts';
import { respond } from './respond.ts';

export async function answerMod(line: string, env: NodeJS.ProcessEnv): Promise<Reply> {
  const reply: Reply = {};
  reply.answer = (await respond('claude-code', () => decodeRequest(parseJsonPayload(line), env), env, {
    onOpen: (runtime, origin) => Object.assign(reply, { config: configFor(runtime, origin) }),
    onFault: (fault) => Object.assign(reply, { fault }),
  })) as Reply['answer'];
  return reply;
}
