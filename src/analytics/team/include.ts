import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { fingerprint } from '../../core/fingerprint.ts';
import { messageOf, UserError } from '../../core/user-error.ts';
import { costOf, type Prices } from '../../cost/prices.ts';
import type { UsageHistory } from '../usage/history.ts';
import { labelOf } from '../usage/label.ts';
import { skippedNotes } from '../usage/notes.ts';
import type { Request } from '../usage/request.ts';
import { type Run, readExport, type UsageExport } from './export-file.ts';
import { KEY_BYTES, keyOf, keySet } from './request-keys.ts';

interface Inclusion {
  hosts: readonly string[];
  prices: Prices;
  /** Neighbouring requests with one span are added up into one row. Those with none are not wanted. */
  spanOf(at: number): unknown;
  onProgress?(done: number, total: number): void;
}

/** A team's folder may be a repository, with a README and a report in it. */
const NO_EXPORT = /^\.|\.(?:md|html)$/i;

function filesAt(path: string): string[] {
  if (!statSync(path, { throwIfNoEntry: false })?.isDirectory()) return [path];
  const names = readdirSync(path).filter((name) => !NO_EXPORT.test(name));
  return names.sort().flatMap((name) => filesAt(join(path, name)));
}

export function findExports(path: string): string[] {
  if (!statSync(path, { throwIfNoEntry: false })) throw new UserError(`--include ${path}: no such file or folder.`);
  const files = filesAt(path);
  if (files.length > 0) return files;
  throw new UserError(`--include ${path}: the folder holds no exports. \`spillway usage export FILE\` writes one.`);
}

/** Adds up the requests of a run that are wanted, and that `isNew` accepts by their key. */
function addRun(
  rows: Request[],
  run: Run,
  who: { person: string; session: string },
  { spanOf, prices }: Inclusion,
  isNew: (keys: Buffer, offset: number) => boolean,
): void {
  const { host, model, sidechain, project = '(not exported)', branch, agent, gapMs, nanoUsd } = run;
  const keys = Buffer.from(run.keys, 'base64');
  let open: (Request & Required<Pick<Request, 'included' | 'reasoning'>>) | undefined;
  let openSpan: unknown;
  for (let place = 0, at = 0; place < gapMs.length; place++) {
    at += gapMs[place] ?? 0;
    const span = spanOf(at);
    if (span === undefined || !isNew(keys, place * KEY_BYTES)) continue;
    // A model that only we have a price for is priced later, by the size of each request.
    if (!open || span !== openSpan || (!nanoUsd && costOf(prices, open) !== undefined)) {
      // biome-ignore format: one literal gives every row the same shape
      open = {
        id: '', at, host, model, sidechain, project, branch, agent, person: who.person, session: who.session, fast: false,
        input: 0, output: 0, reasoning: 0, cacheRead: 0, cacheWrite5m: 0, cacheWrite1h: 0, costUsd: undefined,
        included: { count: 0, lastAt: at },
      };
      openSpan = span;
      rows.push(open);
    }
    open.included.count++;
    open.included.lastAt = at;
    open.input += run.input?.[place] ?? 0;
    open.output += run.output?.[place] ?? 0;
    open.reasoning += run.reasoning?.[place] ?? 0;
    open.cacheRead += run.cacheRead?.[place] ?? 0;
    open.cacheWrite5m += run.cacheWrite5m?.[place] ?? 0;
    open.cacheWrite1h += run.cacheWrite1h?.[place] ?? 0;
    if (nanoUsd) open.costUsd = (open.costUsd ?? 0) + (nanoUsd[place] ?? 0) / 1e9;
  }
}

/**
 * Adds to a history the requests in some exports that it lacks, and gives the latest figure for each session's saving.
 * An own request takes the name of the first export that holds it, and the rest that of an export which is mostly the
 * user's own.
 */
export function addExports(
  history: Pick<UsageHistory, 'requests' | 'unreadable'>,
  files: readonly string[],
  inclusion: Inclusion,
): Map<string, number> {
  if (files.length === 0) return new Map();
  const own = history.requests;
  const addKey = keySet();
  const ownByKey = new Map<bigint, Request>();
  for (const request of own) {
    const key = keyOf(request);
    addKey(key, 0);
    ownByKey.set(key.readBigInt64LE(), request);
  }
  const ownSessions = new Map([...new Set(own.map(({ session }) => session))].map((id) => [fingerprint(id), id]));
  const sessionOf = (exported: string): string => ownSessions.get(exported) ?? exported;
  const requests = [...own];
  const savedUsd = new Map<string, number>();
  const savedAt = new Map<string, number>();
  let ownName: string | undefined;

  function add({ name, exportedAt, runs, savedUsd: saved }: UsageExport): void {
    const person = labelOf(name.normalize(), 60);
    let ownLead = 0;
    const isNew = (keys: Buffer, offset: number): boolean => {
      const isAdded = addKey(keys, offset);
      const twin = isAdded ? undefined : ownByKey.get(keys.readBigInt64LE(offset));
      if (twin) twin.person ??= person;
      ownLead += twin ? 1 : -1;
      return isAdded;
    };
    for (const run of runs.filter(({ host }) => inclusion.hosts.includes(host)))
      addRun(requests, run, { person, session: sessionOf(run.session) }, inclusion, isNew);
    if (ownLead > 0) ownName ??= person;
    for (const [session, usd] of Object.entries(saved)) {
      if ((savedAt.get(session) ?? 0) > exportedAt) continue;
      savedAt.set(session, exportedAt);
      savedUsd.set(sessionOf(session), usd);
    }
  }

  const unreadable: UsageHistory['unreadable'] = [];
  for (const [done, path] of files.entries()) {
    try {
      add(readExport(path));
    } catch (error) {
      unreadable.push({ path, reason: messageOf(error).replace(`${path}: `, '') });
    }
    inclusion.onProgress?.(done + 1, files.length);
  }
  if (unreadable.length === files.length) throw new UserError(skippedNotes({ unreadable, damagedLines: 0 }).join('\n'));
  history.unreadable.push(...unreadable);
  for (const request of own) request.person ??= ownName;
  history.requests = requests.sort((a, b) => a.at - b.at);
  return savedUsd;
}
