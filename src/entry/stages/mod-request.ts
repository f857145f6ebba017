import type { Reply } from '../../hosts/claude-code/mod/protocol.ts';
import { decodeRequest } from '../../hosts/claude-code/tasks/requests.ts';
import { parseJsonPayload } from '../../hosts/kit/hook-io.ts';
import { respond } from './respond.ts';

export async function answerMod(line: string, env: NodeJS.ProcessEnv): Promise<Reply> {
  const failed: Reply = {};
  const onFault = (fault: Reply['fault']): void => {
    failed.fault = fault;
  };
  const reply = await respond('claude-code', () => decodeRequest(parseJsonPayload(line), env), env, { onFault });
  return reply ?? failed;
}
