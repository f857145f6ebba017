import { join } from 'node:path';
import * as z from 'zod/mini';
import { isProject, type Project } from '../config/project.ts';
import type { Runtime } from '../config/runtime.ts';
import { readDerived, writeAtomically } from '../store/files.ts';
import { sessionFolder } from '../store/layout.ts';
import { type ArtifactInfo, commandOf, TERMINAL_SESSION } from './index-log.ts';
import { lineageOf } from './lineage.ts';
import { storeCommands } from './store-names.ts';

/** What an agent may read of the store with no prompt. A person has no such bound. */
export interface Reach {
  /** Its own session, and those that it came from. */
  sessions?: readonly string[];
  /** For an agent whose host does not tell its session. It reaches only what was stored here outside any session. */
  project?: Project;
  /** The artifacts of calls that one of the host's rules now denies. */
  denied?: readonly string[];
}

export const WIDER =
  'If the user wants other sessions’ outputs, add --everywhere to `spillway show`, `search`, `list` or `mcp`.';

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

/** An agent whose session is not told shows that an artifact is its own by giving the whole id, as a preview does. */
export function reachByWholeId(home: string, reach: Reach, { session }: ArtifactInfo): Reach {
  return reach.project ? { ...reach, ...sessionReach({ home }, session) } : reach;
}

/** Why an artifact is out of reach. Gives undefined when it is within it. */
export function refusal({ sessions, project, denied = [] }: Reach, info: ArtifactInfo): string | undefined {
  if (project && !isProject(project, info.project)) return `Artifact ${info.id} is another project’s. ${WIDER}`;
  const isOwn = sessions ? sessions.includes(info.session) : !project || info.session.startsWith(TERMINAL_SESSION);
  if (!isOwn) return `Artifact ${info.id} is another session’s. ${WIDER}`;
  // What `spillway show` or `search` printed may repeat the lines of any other artifact.
  const isDenied = denied.includes(info.id) || (denied.length > 0 && storeCommands(commandOf(info)).length > 0);
  return isDenied ? `A permission rule now denies a call whose result is in artifact ${info.id}.` : undefined;
}
