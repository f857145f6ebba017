import * as z from 'zod/mini';
import { toDotPath } from 'zod/v4/core';
import { listSummaries } from '../compression/summaries/summaries.ts';
import type { Runtime } from '../config/runtime.ts';
import { parseUserJson, readUserText } from '../config/user-file.ts';
import { clipped } from '../core/lines.ts';
import { isoTime } from '../core/time.ts';
import { UserError } from '../core/user-error.ts';
import { skillShelf } from '../skills/store.ts';
import type { Scope } from '../store/namespace.ts';
import { listMemories } from './memories.ts';
import { PRIORITIES } from './store.ts';

const MAX_EXPORT_BYTES = 50_000_000;

/** Only ISO dates: `Date` would also read 01/02/2026, as one of two days. */
const isTime = (value: string | number): boolean =>
  (typeof value === 'number' || /^\d{4}-\d\d-\d\d/.test(value)) && !Number.isNaN(new Date(value).getTime());
const time = z.nullish(z.union([z.string(), z.number()]).check(z.refine(isTime)));
const times = { createdAt: time, updatedAt: time };

/** TokenSmith's export format, which is ours too. Its ids, hashes and token counts are derived, so they are ignored. */
const exportSchema = z.object({
  version: z.literal(1),
  memories: z.array(
    z.object({
      key: z.string(),
      content: z.string(),
      tags: z.nullish(z.array(z.string())),
      priority: z.nullish(z.enum(PRIORITIES)),
      ...times,
    }),
  ),
  skills: z.optional(
    z.array(
      z.object({
        name: z.string(),
        description: z.nullish(z.string()),
        template: z.string(),
        isAgentSkill: z.optional(z.boolean()),
        folder: z.optional(z.string()),
        ...times,
      }),
    ),
  ),
  summaries: z.optional(
    z.array(
      z.object({
        sessionId: z.nullish(z.string()),
        scope: z.enum(['session', 'project']),
        title: z.string(),
        content: z.string(),
        originalTokenCount: z.nullish(z.number()),
        ...times,
      }),
    ),
  ),
});

export type ExportFile = z.infer<typeof exportSchema>;

function expectationOf(issue: z.core.$ZodIssue): string {
  if (issue.code === 'invalid_value') return issue.values.join(' or ');
  if (issue.code !== 'invalid_type') return 'a date such as 2026-03-01T09:00:00Z';
  return { string: 'text', array: 'a list', object: 'an object' }[String(issue.expected)] ?? `a ${issue.expected}`;
}

export function readExport(path: string): ExportFile {
  const { data, error } = z.safeParse(exportSchema, parseUserJson(readUserText(path, MAX_EXPORT_BYTES), path), {
    reportInput: true,
  });
  const issue = error?.issues[0];
  if (data) return data;
  if (!issue?.path.length) throw new UserError(`${path}: this is not a Spillway or TokenSmith export.`);
  const found = issue.input === undefined ? 'but is missing' : `not ${clipped(JSON.stringify(issue.input), 40)}`;
  throw new UserError(`${path}: ${toDotPath(issue.path)} must be ${expectationOf(issue)}, ${found}.`);
}

/** The memories, skills and summaries of one scope. */
export function exportNamespace(runtime: Runtime, scope: Scope): Required<ExportFile> & { exportedAt: string } {
  const skills = skillShelf(runtime, scope).list();
  const summaries = scope === 'project' ? listSummaries(runtime, Infinity) : [];
  return {
    version: 1,
    exportedAt: isoTime(runtime.now()),
    memories: listMemories(runtime, { scope }).map(({ key, content, tags, priority, createdAt, updatedAt }) => {
      return { key, content, tags, priority, createdAt: isoTime(createdAt), updatedAt: isoTime(updatedAt) };
    }),
    skills: skills.map(({ name, description, body, isAgentSkill, folder, updatedAt }) => {
      return { name, description, template: body, isAgentSkill, folder, updatedAt: isoTime(updatedAt) };
    }),
    summaries: summaries.map(({ id, scope, title, text, originalTokens, at }) => {
      return { sessionId: id, scope, title, content: text, originalTokenCount: originalTokens, updatedAt: isoTime(at) };
    }),
  };
}
