import * as z from 'zod/mini';
import type { Origin } from '../../core/events.ts';
import { fetchBack } from '../../pipeline/spill/fetch-back.ts';
import { asFields, type Fields } from '../../sessions/fields.ts';
import { FETCH_DESCRIPTION, FETCH_FAILED, FETCH_NAME, FETCH_SCHEMA } from '../kit/fetch-tool.ts';
import { type Respond, runTask } from '../kit/in-process.ts';
import type { OpencodeInput, PermissionRule, PluginTool } from './api.ts';

type Client = OpencodeInput['client'];

function coversFetch({ permission, pattern }: PermissionRule): boolean {
  const source = permission.replace(/[^\w*?]/g, '\\$&').replace(/[*?]/g, (wild) => (wild === '*' ? '.*' : '.'));
  return pattern === '*' && new RegExp(`^${source}$`).test(FETCH_NAME);
}

/**
 * What the rules of a prompt's agent say of our tool, or undefined if opencode does not tell. It hides a tool that is
 * denied, as from its `explore` agent, and leaves asking to the tool, which asks only if a rule singles it out.
 */
export async function accessToFetch(
  client: Client,
  session: string,
  prompt: Fields = {},
): Promise<PermissionRule['action'] | undefined> {
  if (asFields(prompt.tools)[FETCH_NAME] === false) return 'deny';
  try {
    const [agents, about] = await Promise.all([client.app.agents(), client.session.get({ path: { id: session } })]);
    const rules = agents.data?.find(({ name }) => name === prompt.agent)?.permission;
    if (!rules || !about.data) return undefined;
    const rule = [...rules, ...(about.data.permission ?? [])].findLast(coversFetch);
    return !rule || (rule.action === 'ask' && rule.permission === '*') ? 'allow' : rule.action;
  } catch {
    return undefined;
  }
}

export function fetchTool(
  plugin: { client: Client; respond: Respond; env: NodeJS.ProcessEnv },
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
      if ((await accessToFetch(plugin.client, sessionID, { agent })) !== 'allow')
        await ask({ permission: FETCH_NAME, patterns: ['*'], always: ['*'], metadata: {} });
      const origin = originOf(sessionID);
      const call = { callId: callID, toolName: FETCH_NAME, input };
      const answer = await runTask(plugin, origin, 'fetch', (runtime) => fetchBack(runtime, origin, call));
      if (!answer || answer.isError) throw new Error(answer?.text ?? FETCH_FAILED);
      const { text, image } = answer;
      const url = image && `data:${image.mediaType};base64,${image.base64}`;
      return { output: text, attachments: image && [{ type: 'file', mime: image.mediaType, url }] };
    },
  };
}
