import { asFields, asList, asName, type Fields } from '../../sessions/fields.ts';
import type { CallKind, ToolCall } from '../../sessions/message.ts';

/** The names of a host's tools, by what they do. */
export type ToolKinds = Partial<Record<CallKind, RegExp>>;

const BODY_FIELD = /^(?:content|file_text|patch|patchText|(?:old|new)(?:_string|String|Text|_str))$/;
const PATCHED_FILE = /^\*\*\* (?:Add|Update|Delete) File: (.+)$/m;

function editDetails(input: Fields, path: string | undefined): Partial<ToolCall> {
  const edits = input.edits ? asList(input.edits).map(asFields) : [input];
  const bodies = edits
    .flatMap(Object.entries)
    .filter(([name, value]) => BODY_FIELD.test(name) && typeof value === 'string');
  const body = bodies.map(([, value]) => value).join('\n');
  return { path: path ?? PATCHED_FILE.exec(body)?.[1], body };
}

/** Hosts differ in what they call their tools, and hardly in what they call the tools' fields. */
function details(kind: CallKind, input: Fields): Partial<ToolCall> {
  const path = asName(input.file_path ?? input.filePath ?? input.notebook_path ?? input.path);
  const command = input.command ?? input.cmd;
  // Older versions of Codex give the words of `bash -lc COMMAND`.
  if (kind === 'shell') return { command: asName(Array.isArray(command) ? command.at(-1) : command) };
  if (kind === 'edit') return editDetails(input, path);
  if (kind === 'read')
    return { path, isRanged: (input.offset ?? input.limit ?? input.start_line ?? input.view_range) !== undefined };
  if (kind === 'mcp') return {};
  return { target: asName(input.pattern ?? input.url ?? input.query ?? input.skill ?? input.subagent_type) };
}

export function classifyCall(kinds: ToolKinds, id: string, name: string, input: Fields): ToolCall {
  const kind = (Object.keys(kinds) as CallKind[]).find((candidate) => kinds[candidate]?.test(name)) ?? 'other';
  return { id, name, input, kind, ...details(kind, input) };
}
