import { stripVTControlCharacters } from 'node:util';
import { parseDocument } from 'yaml';
import { UserError } from '../core/user-error.ts';

const FENCE = /^---[ \t]*$/;
const KEY = /^["']?[\w-]+["']?[ \t]*:/;
const DESCRIPTION = /^(["']?)description\1[ \t]*:/;

const isLikeDescription = (line: string): boolean => /^[^\w#]*description\b/i.test(stripVTControlCharacters(line));

export interface SkillFile {
  body: string;
  description?: string;
}

/** Names a line that was meant as the description. An indented one below a bare key or a block is part of that entry. */
function refuseNearMiss(frontMatter: readonly string[], place: string): void {
  let isInEntry = false;
  for (const [at, line] of frontMatter.entries()) {
    if (KEY.test(line)) isInEntry = /:\s*(?:[|>].*)?$/.test(line);
    if (!isLikeDescription(line) || (isInEntry && /^[\s-]/.test(line))) continue;
    throw new UserError(
      `${place}: the description on line ${at + 2} cannot be read. Start that line with "description: ".`,
    );
  }
}

/**
 * Only the description is read, and unquoted text is taken as it stands: hosts accept front matter that is not strict
 * YAML, such as a description with a colon in it, so many real files are not.
 */
function descriptionIn(frontMatter: readonly string[], place: string): string | undefined {
  const start = frontMatter.findIndex((line) => DESCRIPTION.test(line));
  if (start === -1) {
    refuseNearMiss(frontMatter, place);
    return undefined;
  }
  const next = frontMatter.findIndex((line, at) => at > start && /^\S/.test(line));
  const entry = frontMatter.slice(start, next === -1 ? undefined : next).join('\n');
  const value = entry.replace(DESCRIPTION, '').trim();
  if (!/^["'|>]/.test(value)) return value;
  const document = parseDocument(entry, { schema: 'failsafe' });
  if (document.errors.length === 0) return String(document.get('description'));
  throw new UserError(`${place}: the description on line ${start + 2} is not valid YAML. Check its quotes and indent.`);
}

/** Reads a plain template, or a SKILL.md whose front matter describes it. */
export function parseSkillFile(text: string, place: string): SkillFile {
  const lines = text.trimStart().split(/\r\n?|\n/);
  const firstEntry = lines.slice(1).find((line) => line.trim() !== '' && !line.startsWith('#')) ?? '';
  const hasEntries = KEY.test(firstEntry.trimStart()) || isLikeDescription(firstEntry);
  if (!FENCE.test(lines[0] ?? '') || !hasEntries) return { body: lines.join('\n') };
  const end = lines.findIndex((line, at) => at > 0 && FENCE.test(line));
  if (end === -1) throw new UserError(`${place}: the front matter is never closed. End it with a line of ---.`);
  return { body: lines.slice(end + 1).join('\n'), description: descriptionIn(lines.slice(1, end), place) };
}
