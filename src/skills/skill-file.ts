import { parseDocument } from 'yaml';
import { UserError } from '../core/user-error.ts';

const FENCE = /^---[ \t]*$/;
const KEY = /^[\w-]+:/;

export interface SkillFile {
  body: string;
  description?: string;
}

/**
 * Only the description is read, and unquoted text is taken as it stands: hosts accept front matter that is not strict
 * YAML, such as a description with a colon in it, so many real files are not.
 */
function descriptionIn(frontMatter: readonly string[], place: string): string | undefined {
  const start = frontMatter.findIndex((line) => line.startsWith('description:'));
  if (start === -1) return undefined;
  const next = frontMatter.findIndex((line, at) => at > start && /^\S/.test(line));
  const entry = frontMatter.slice(start, next === -1 ? undefined : next).join('\n');
  const value = entry.slice('description:'.length).trim();
  if (!/^["'|>]/.test(value)) return value;
  const document = parseDocument(entry, { schema: 'failsafe' });
  if (document.errors.length === 0) return String(document.get('description'));
  throw new UserError(`${place}: the description on line ${start + 2} is not valid YAML. Check its quotes and indent.`);
}

/** Reads a plain template, or a SKILL.md whose front matter describes it. */
export function parseSkillFile(text: string, place: string): SkillFile {
  const lines = text.trimStart().split(/\r\n?|\n/);
  const firstEntry = lines.slice(1).find((line) => line.trim() !== '' && !line.startsWith('#'));
  if (!FENCE.test(lines[0] ?? '') || !KEY.test(firstEntry ?? '')) return { body: lines.join('\n') };
  const end = lines.findIndex((line, at) => at > 0 && FENCE.test(line));
  if (end === -1) throw new UserError(`${place}: the front matter is never closed. End it with a line of ---.`);
  return { body: lines.slice(end + 1).join('\n'), description: descriptionIn(lines.slice(1, end), place) };
}
