import type { RequestUsage } from '../../core/usage.ts';

/** One request to a model, as the usage history keeps it. */
export interface Request extends RequestUsage {
  id: string;
  session: string;
  /** See `projectName`. */
  project: string;
  /** Set once the history has been read. */
  host?: string;
}

/** A project's folder as Claude Code names it. The other hosts' projects are named so too, and so add up with its own. */
export function projectName(folder: string): string {
  return folder.replace(/[^a-zA-Z0-9]/g, '-');
}
