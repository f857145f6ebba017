import { existsSync, readFileSync } from 'node:fs';
import { basename, sep } from 'node:path';
import { asName, parseFields } from '../../../sessions/fields.ts';
import type { Place } from '../../../sessions/reader.ts';

export function isSubagentFile(path: string): boolean {
  return basename(path).startsWith('agent-');
}

/** A transcript is `<project>/<session>.jsonl`. A subagent's is further down, and a file beside it names its type. */
export function placeOf(path: string, nameInFolder: string): Place {
  const [project = '', sessionEntry = project] = nameInFolder.split(sep);
  const about = path.replace(/\.jsonl$/, '.meta.json');
  const hasType = isSubagentFile(path) && existsSync(about);
  const agent = hasType ? asName(parseFields(readFileSync(about, 'utf8'))?.agentType) : undefined;
  return { project, session: basename(sessionEntry, '.jsonl'), agent };
}
