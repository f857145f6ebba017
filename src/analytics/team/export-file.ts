import * as z from 'zod/mini';
import { readUserText } from '../../config/user-file.ts';
import { fingerprint } from '../../core/fingerprint.ts';
import { groupedBy, total } from '../../core/lists.ts';
import { UserError } from '../../core/user-error.ts';
import { costOf, type Prices } from '../../cost/prices.ts';
import { asTime, parseFields } from '../../sessions/fields.ts';
import type { Request } from '../usage/request.ts';
import { KEY_BYTES, keyOf } from './request-keys.ts';

const FORMAT = 'spillway-usage';
const VERSION = 1;
/** About four million requests. */
const MAX_BYTES = 200_000_000;
const COUNTS = ['input', 'output', 'reasoning', 'cacheRead', 'cacheWrite5m', 'cacheWrite1h'] as const;
/** A model that is named by a file or by a cloud account's resource. */
const MODEL_PATH = /^(?:[~./]|[a-z]:\\|arn:|projects\/).*[\\/]/i;

/** An array schema would say the same, at many times the cost of parsing the column. */
const column = z.custom<number[]>(
  (cells) => Array.isArray(cells) && cells.every((cell) => Number.isSafeInteger(cell) && cell >= 0),
);
const optionalColumn = z.optional(column);
const optionalText = z.optional(z.string());

/** The requests of one model and agent in one session, with a column for each figure. One of zeros is left out. */
const runSchema = z
  .object({
    host: z.string().check(z.regex(/^[\w-]{1,40}$/)),
    session: z.string(),
    model: z.string(),
    sidechain: z.boolean(),
    project: optionalText,
    branch: optionalText,
    agent: optionalText,
    /** The requests' keys, end to end, in base64. */
    keys: z.string(),
    /** Milliseconds since the request before, or for the first since the epoch. */
    gapMs: column,
    input: optionalColumn,
    output: optionalColumn,
    reasoning: optionalColumn,
    cacheRead: optionalColumn,
    cacheWrite5m: optionalColumn,
    cacheWrite1h: optionalColumn,
    /** Left out for a model that has no price. */
    nanoUsd: optionalColumn,
  })
  .check(
    z.refine(
      (run) =>
        Buffer.from(run.keys, 'base64').length === KEY_BYTES * run.gapMs.length &&
        [run.nanoUsd, ...COUNTS.map((name) => run[name])].every(
          (cells) => !cells || cells.length === run.gapMs.length,
        ) &&
        asTime(total(run.gapMs, Number)) !== undefined,
    ),
  );

const exportSchema = z.object({
  name: z.string().check(z.trim(), z.minLength(1)),
  exportedAt: z.pipe(z.pipe(z.string(), z.transform(Date.parse)), z.number()),
  /** Each session's net saving, an estimate. */
  savedUsd: z.record(z.string(), z.number()),
  runs: z.array(runSchema),
});

export type Run = z.infer<typeof runSchema>;
export type UsageExport = z.infer<typeof exportSchema>;

function runOf([first, ...rest]: [Request, ...Request[]], prices: Prices, withProjects: boolean): Run {
  const requests = [first, ...rest];
  const { host = '', session, model, sidechain, project, branch, agent } = first;
  const columns = COUNTS.map((name) => [name, requests.map((request) => Math.round(request[name] ?? 0))] as const);
  const costs = requests.flatMap((request) => costOf(prices, request) ?? []);
  return {
    ...{ host, session: fingerprint(session), model: model.replace(MODEL_PATH, ''), sidechain },
    ...(withProjects && { project, branch, agent }),
    keys: Buffer.concat(requests.map(keyOf)).toString('base64'),
    gapMs: requests.map(({ at }, place) => Math.round(at) - Math.round(requests[place - 1]?.at ?? 0)),
    ...Object.fromEntries(columns.filter(([, cells]) => cells.some(Boolean))),
    nanoUsd: costs.length > 0 ? costs.map((usd) => Math.round(usd * 1e9)) : undefined,
  };
}

interface ExportOptions {
  name: string;
  now: number;
  prices: Prices;
  savedUsd: ReadonlyMap<string, number>;
  withProjects: boolean;
}

/** One JSON document, with a line for each run. `requests` are in time order. */
export function exportText(
  requests: readonly Request[],
  { name, now, prices, savedUsd, withProjects }: ExportOptions,
): string {
  const groups = groupedBy(requests, (request) => {
    const { host, session, model, sidechain, project, branch, agent } = request;
    const names = withProjects ? [project, branch, agent] : [];
    return JSON.stringify([host, session, model, sidechain, costOf(prices, request) === undefined, names]);
  });
  const runs = [...groups.values()].map((group) => JSON.stringify(runOf(group as [Request], prices, withProjects)));
  const saving = [...new Set(requests.map(({ session }) => session))].filter((session) => savedUsd.has(session));
  const saved = Object.fromEntries(saving.map((session) => [fingerprint(session), savedUsd.get(session)]));
  const head = { format: FORMAT, version: VERSION, name, exportedAt: new Date(now).toISOString(), savedUsd: saved };
  return `${JSON.stringify(head).slice(0, -1)},"runs":[\n${runs.join(',\n')}\n]}\n`;
}

/** Throws unless all of the file is sound, as part of an export would pass for all of a person's usage. */
export function readExport(path: string): UsageExport {
  const text = readUserText(path, MAX_BYTES);
  const given = parseFields(text);
  if (!given && text.includes(FORMAT)) throw new UserError('It is cut short or damaged. Export it again.');
  if (given?.format !== FORMAT) throw new UserError('It was not written by `spillway usage export`.');
  if (given.version !== VERSION)
    throw new UserError(`It is not in version ${VERSION} of the format. Upgrade Spillway.`);
  const { data, error } = z.safeParse(exportSchema, given);
  if (data) return data;
  throw new UserError(`It is damaged at ${error.issues[0]?.path.join('.')}. Export it again.`);
}
