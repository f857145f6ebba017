import * as z from 'zod/mini';
import { judgeArtifacts } from '../../artifacts/judge.ts';
import type { Origin } from '../../core/events.ts';
import { fetchBack } from '../../pipeline/spill/fetch-back.ts';
import { FETCH_DESCRIPTION, FETCH_FAILED, FETCH_NAME, FETCH_SCHEMA } from '../kit/fetch-tool.ts';
import { type Respond, runTask } from '../kit/in-process.ts';
import type { OpencodeInput, PluginTool } from './api.ts';
import { accessToFetch, deniedBy, rulesOf } from './permissions.ts';

export function fetchTool(
  plugin: OpencodeInput & { respond: Respond; env: NodeJS.ProcessEnv },
  originOf: (session: string) => Origin,
): PluginTool {
  return {
    description: FETCH_DESCRIPTION,
    args: Object.fromEntries(
      Object.entries(FETCH_SCHEMA.properties).map(([field, { type }]) => [
        field,
        z.optional(type === 'boolean' ? z.boolean() : z.string()),
      ]),
    ),
    async execute(input, { sessionID, callID, agent, ask }) {
      const rules = await rulesOf(plugin.client, sessionID, agent);
      if (accessToFetch(rules) !== 'allow')
        await ask({ permission: FETCH_NAME, patterns: ['*'], always: ['*'], metadata: {} });
      const origin = originOf(sessionID);
      const call = { callId: callID, toolName: FETCH_NAME, input };
      const answer = await runTask(plugin, origin, 'fetch', (runtime) => {
        judgeArtifacts(runtime.home, sessionID, deniedBy(rules, plugin));
        return fetchBack(runtime, origin, call);
      });
      if (!answer || answer.isError) throw new Error(answer?.text ?? FETCH_FAILED);
      const { text, image } = answer;
      const url = image && `data:${image.mediaType};base64,${image.base64}`;
      return { output: text, attachments: image && [{ type: 'file', mime: image.mediaType, url }] };
    },
  };
}
