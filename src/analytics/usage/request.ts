import { total } from '../../core/lists.ts';
import type { RequestUsage } from '../../core/usage.ts';

/** One request to a model, as the usage history keeps it. */
export interface Request extends RequestUsage {
  id: string;
  session: string;
  /** See `projectName`. */
  project: string;
  /** Set once the history has been read. */
  host?: string;
  /** The name in an export that holds it. */
  person?: string;
  /** On a row from someone's export, which adds up neighbouring requests. */
  included?: { count: number; lastAt: number };
}

export const personOf = ({ person = '(you)' }: Pick<Request, 'person'>): string => person;
export const requestCount = (rows: readonly Request[]): number => total(rows, ({ included }) => included?.count ?? 1);
export const lastActiveAt = (rows: readonly Request[]): number =>
  rows.reduce((last, { at, included }) => Math.max(last, included?.lastAt ?? at), 0);

/** A project's folder as Claude Code names it. The other hosts' projects are named so too, and so add up with its own. */
export function projectName(folder: string): string {
  return folder.replace(/[^a-zA-Z0-9]/g, '-');
}
