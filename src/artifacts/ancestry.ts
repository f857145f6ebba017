import { markersIn } from '../core/marker.ts';
import { readIntactArtifact } from './artifact-file.ts';
import { sessionArtifacts, TERMINAL_SESSION } from './index-log.ts';
import { lineageOf, noteParent } from './lineage.ts';

/** A part of a session's history, and when work on it began. */
export interface Passage {
  content: unknown;
  since: number;
}

/**
 * For a host that does not say whose fork a session is. Its parents are the sessions that stored what its history names.
 * An artifact that is older than the passage was only quoted there, as any command's output may do.
 */
export function noteAncestry(home: string, session: string, history: readonly Passage[]): void {
  const known = new Set<string>();
  const learn = (from: string): void => {
    for (const { id } of sessionArtifacts(home, from)) known.add(id);
  };
  lineageOf(home, session).forEach(learn);
  for (const { content, since } of history) {
    for (const { id } of markersIn(JSON.stringify(content))) {
      const artifact = known.has(id) ? undefined : readIntactArtifact(home, id);
      if (!artifact || artifact.at < since || artifact.session.startsWith(TERMINAL_SESSION)) continue;
      noteParent(home, session, artifact.session);
      learn(artifact.session);
    }
  }
}
