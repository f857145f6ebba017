import { readdirSync, statSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { parseDocument } from 'yaml';
import { readUserText } from '../config/user-file.ts';
import { UserError } from '../core/user-error.ts';

const FENCE = /^---[ \t]*$/;
const KEY = /^["']?[\w-]+["']?[ \t]*:/;
const NAME = /^["']?name["']?[ \t]*:[ \t]*["']?(.+?)["']?[ \t]*(?: #.*)?$/;
const DESCRIPTION = /^(["']?)description\1[ \t]*:/;

const isLikeDescription = (line: string): boolean => /^[^\w#]*description\b/i.test(stripVTControlCharacters(line));

export interface SkillFile {
  body: string;
  description?: string;
  name?: string;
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
  const frontMatter = lines.slice(1, end);
  const name = frontMatter.map((line) => NAME.exec(line)?.[1]).find(Boolean);
  return { body: lines.slice(end + 1).join('\n'), description: descriptionIn(frontMatter, place), name };
}

/** Reads a template's file, or a skill's folder in the Agent Skills format, named by itself or by its SKILL.md. */
export function readSkillFile(path: string, maxBytes: number): SkillFile & { isAgentSkill?: boolean; folder?: string } {
  const isFolder = statSync(path, { throwIfNoEntry: false })?.isDirectory();
  const main = isFolder ? readdirSync(path).find((name) => name.toLowerCase() === 'skill.md') : basename(path);
  if (!main) throw new UserError(`${path}: this folder has no SKILL.md.`);
  const folder = isFolder ? path : dirname(path);
  const file = parseSkillFile(readUserText(join(folder, main), maxBytes), join(folder, main));
  if (!isFolder && !(file.name && main.toLowerCase() === 'skill.md')) return file;
  const hasFiles = readdirSync(folder).some((name) => name !== main && !name.startsWith('.'));
  return { ...file, name: file.name ?? basename(folder), isAgentSkill: true, folder: hasFiles ? folder : undefined };
}
