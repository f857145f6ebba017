import { join } from 'node:path';
import { fingerprint } from '../core/fingerprint.ts';

/** A host's or a user's name for something, made safe as one file name in any letter case and on any system. */
export function fileNameFor(name: string): string {
  if (/^[a-z0-9][a-z0-9_-]{4,79}$/.test(name)) return name;
  return `${name
    .toLowerCase()
    .replace(/[^a-z0-9]+/g, '-')
    .slice(0, 40)}~${fingerprint(name)}`;
}

export function artifactsFolder(home: string): string {
  return join(home, 'artifacts');
}

export function artifactPath(home: string, id: string): string {
  return join(artifactsFolder(home), `${id}.json`);
}

export function sessionsFolder(home: string): string {
  return join(home, 'sessions');
}

/** Working state of one session. Pruning removes it once the session is old and has no artifact left. */
export function sessionFolder(home: string, session: string): string {
  return join(sessionsFolder(home), fileNameFor(session));
}

/** What is kept for one project. Pruning never touches it. */
export function projectFolder(home: string, projectKey: string): string {
  return join(home, 'projects', projectKey);
}

/** Derived files, which can be deleted at any time. */
export function cacheFolder(home: string): string {
  return join(home, 'cache');
}

export function ledgerFolder(home: string): string {
  return join(home, 'ledger');
}
