import { asFields, asList, asName, type Fields } from '../../sessions/fields.ts';
import type { CallKind, ToolCall } from '../../sessions/message.ts';

const KINDS: [CallKind, RegExp][] = [
  ['shell', /^(?:Bash|BashOutput|PowerShell)$/],
  ['read', /^Read$/],
  ['search', /^(?:Grep|Glob|LS)$/],
  ['fetch', /^Web(?:Fetch|Search)$/],
  ['edit', /^(?:Write|(?:Multi|Notebook)?Edit)$/],
  ['mcp', /^mcp__/],
  ['agent', /^(?:Agent|Task|TaskOutput|SendMessage)$/],
  ['skill', /^(?:Skill|SlashCommand)$/],
  ['plan', /^(?:Enter|Exit)PlanMode$/],
  ['question', /^AskUserQuestion$/],
  ['todo', /^(?:TodoWrite|Task(?:Create|Update|List|Get))$/],
];

export function mcpServer(toolName: string): string | undefined {
  return /^mcp__(.+?)__/.exec(toolName)?.[1];
}

function editBody(input: Fields): string {
  const edits = input.edits ? asList(input.edits).map(asFields) : [input];
  const bodies = edits.flatMap((edit) => [edit.content, edit.old_string, edit.new_string]);
  return bodies.filter((body) => typeof body === 'string').join('\n');
}

function details(kind: CallKind, name: string, input: Fields): Partial<ToolCall> {
  if (kind === 'shell') return { command: asName(input.command) };
  if (kind === 'read') return { path: asName(input.file_path), isRanged: (input.offset ?? input.limit) !== undefined };
  if (kind === 'edit') return { path: asName(input.file_path ?? input.notebook_path), body: editBody(input) };
  if (kind === 'mcp') return { target: mcpServer(name) };
  return { target: asName(input.pattern ?? input.url ?? input.query ?? input.skill ?? input.subagent_type) };
}

/** Says what a call to one of Claude Code's tools does, whether it comes from a transcript or from the mod. */
export function toToolCall(id: string, name: string, input: Fields): ToolCall {
  const kind = KINDS.find(([, names]) => names.test(name))?.[0] ?? 'other';
  return { id, name, input, kind, ...details(kind, name, input) };
}
