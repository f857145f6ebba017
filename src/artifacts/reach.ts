import { join } from 'node:path';
import * as z from 'zod/mini';
import { isProject, type Project } from '../config/project.ts';
import type { Runtime } from '../config/runtime.ts';
import { readDerived, writeAtomically } from '../store/files.ts';
import { sessionFolder } from '../store/layout.ts';
import type { ArtifactInfo } from './index-log.ts';
import { lineageOf } from './lineage.ts';

/** What an agent may read of the store with no prompt. A person has no such bound. */
export interface Reach {
  /** Its own session, and those that it came from. */
  sessions?: readonly string[];
  /** The bound for an agent whose host does not tell its session. */
  project?: Project;
  /** The artifacts of calls that one of the host's rules now denies. */
  denied?: readonly string[];
}

export const WIDER =
  'If the user wants other sessions’ outputs, add --everywhere to `spillway show`, `search` or `list`.';

const deniedSchema = z.object({ version: z.literal(1), ids: z.array(z.string()) });
const deniedPath = (home: string, session: string): string => join(sessionFolder(home, session), 'denied.json');
export const deniedIn = (home: string, session: string): string[] =>
  readDerived(deniedPath(home, session), deniedSchema)?.ids ?? [];

/** Keeps the host's latest word on some artifacts, for our commands and server, which cannot ask it. */
export function noteDenied(
  home: string,
  session: string,
  { denied, allowed }: Record<'denied' | 'allowed', string[]>,
): void {
  const ids = new Set([...deniedIn(home, session), ...denied]);
  for (const id of allowed) ids.delete(id);
  writeAtomically(deniedPath(home, session), JSON.stringify({ version: 1, ids: [...ids] }));
}

export function sessionReach({ home }: Pick<Runtime, 'home'>, session: string): Reach {
  return { sessions: lineageOf(home, session), denied: deniedIn(home, session) };
}

/** Why an artifact is out of reach. Gives undefined when it is within it. */
export function refusal({ sessions, project, denied }: Reach, info: ArtifactInfo): string | undefined {
  if (sessions && !sessions.includes(info.session)) return `Artifact ${info.id} is another session’s. ${WIDER}`;
  if (project && !isProject(project, info.project)) return `Artifact ${info.id} is another project’s. ${WIDER}`;
  return denied?.includes(info.id) ? `A permission rule now denies the call that made artifact ${info.id}.` : undefined;
}
