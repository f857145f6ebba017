import { statSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod/mini';
import type { Runtime } from '../../config/runtime.ts';
import { clipped } from '../../core/lines.ts';
import { UserError } from '../../core/user-error.ts';
import { maskSecrets } from '../../rules/secrets.ts';
import { emptyMessage, type Message } from '../../sessions/message.ts';
import { fileLines } from '../../store/file-lines.ts';
import { appendRecord, namesIn, parseRecord, readLog } from '../../store/files.ts';
import { fileNameFor } from '../../store/layout.ts';
import { namespaceFolder } from '../../store/namespace.ts';
import type { Session, SessionSource } from './summarise.ts';

export const ROLES = ['user', 'assistant', 'system', 'tool'] as const;
type Role = (typeof ROLES)[number];
const MAX_ID_CHARS = 128;

const rowSchema = z.object({
  version: z.literal(1),
  session: z.string(),
  role: z.enum(ROLES),
  text: z.string(),
  at: z.number(),
});

const folderOf = (runtime: Runtime): string => join(namespaceFolder(runtime), 'messages');

function checkedSessionId(id: string): string {
  if (id.trim() !== '' && id.length <= MAX_ID_CHARS && !/\p{Cc}/u.test(id)) return id.normalize();
  throw new UserError(`"${clipped(id, 60)}" cannot name a session. Use 1 to ${MAX_ID_CHARS} characters on one line.`);
}

export function recordMessage(runtime: Runtime, id: string, role: Role, message: string): void {
  const session = checkedSessionId(id);
  const text = maskSecrets(message.replaceAll('\r\n', '\n').trim(), runtime).text;
  if (text === '') throw new UserError('The message is empty. Give it with -m TEXT or on standard input.');
  const row = { version: 1, session, role, text, at: runtime.now() };
  appendRecord(join(folderOf(runtime), `${fileNameFor(session)}.jsonl`), row);
}

/** System and tool text is weighed like the agent's: none of it is a request. */
export function plainMessage({ role, text }: { role: Role; text: string }): Message {
  if (role !== 'user') return { ...emptyMessage('assistant'), text };
  return { ...emptyMessage(role), text, typed: [{ source: 'prompt', text }] };
}

/** Checks a conversation that a program hands over, as it may not have been type-checked. */
export function sessionFrom(conversation: unknown): Session {
  const schema = z.object({ id: z.string(), messages: z.array(z.pick(rowSchema, { role: true, text: true })) });
  const { data, error } = z.safeParse(schema, conversation);
  if (data) return { id: checkedSessionId(data.id), messages: data.messages.map(plainMessage) };
  const place = error.issues[0]?.path.join('.') || 'the value given';
  throw new UserError(`A conversation is { id, messages: [{ role, text }] }, and ${place} does not fit that.`);
}

/** The first line of a log that is such a record. The rest is not read. */
export function firstRecord<Row>(path: string, schema: z.ZodMiniType<Row>): Row | undefined {
  for (const line of fileLines(path)) {
    const row = parseRecord(line, schema);
    if (row) return row;
  }
  return undefined;
}

/** The sessions of this namespace that `session append` recorded. */
export function recordedSessions(runtime: Runtime): SessionSource[] {
  return namesIn(folderOf(runtime))
    .filter((name) => name.endsWith('.jsonl'))
    .flatMap((name) => {
      const path = join(folderOf(runtime), name);
      const id = firstRecord(path, rowSchema)?.session;
      const read = (): Message[] => readLog(path, rowSchema).records.map(plainMessage);
      return id === undefined ? [] : { id, source: 'recorded', at: Math.floor(statSync(path).mtimeMs), read };
    });
}
