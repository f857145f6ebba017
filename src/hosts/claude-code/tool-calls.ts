import type { Fields } from '../../sessions/fields.ts';
import type { ToolCall } from '../../sessions/message.ts';
import { classifyCall, type ToolKinds } from '../kit/transcript-parts.ts';

const KINDS: ToolKinds = {
  shell: /^(?:Bash|BashOutput|PowerShell)$/,
  read: /^Read$/,
  search: /^(?:Grep|Glob|LS)$/,
  fetch: /^Web(?:Fetch|Search)$/,
  edit: /^(?:Write|(?:Multi|Notebook)?Edit)$/,
  mcp: /^mcp__/,
  agent: /^(?:Agent|Task|TaskOutput|SendMessage)$/,
  skill: /^(?:Skill|SlashCommand)$/,
  plan: /^(?:Enter|Exit)PlanMode$/,
  question: /^AskUserQuestion$/,
  todo: /^(?:TodoWrite|Task(?:Create|Update|List|Get))$/,
};

export function mcpServer(toolName: string): string | undefined {
  return /^mcp__(.+?)__/.exec(toolName)?.[1];
}

/** Says what a call to one of Claude Code's tools does. */
export function toToolCall(id: string, name: string, input: Fields): ToolCall {
  const call = classifyCall(KINDS, id, name, input);
  return call.kind === 'mcp' ? { ...call, target: mcpServer(name) } : call;
}
