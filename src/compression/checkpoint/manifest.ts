import { existsSync, realpathSync } from 'node:fs';
import type { Runtime } from '../../config/runtime.ts';
import { shortFigure } from '../../core/figures.ts';
import { linesOf } from '../../core/lines.ts';
import { itemsOf } from './document.ts';
import { type MeasuredRead, measureRead, readingTokens } from './read-target.ts';
import type { Checkpoint } from './store.ts';

const ROW = /^(?:\d+[.)] )?\W*(read|run|search)\b[*:|\s]*(?:`([^`]+)`|([^\s|,]+))(.*)/is;
const MAX_ROWS = 100;
const UNGUESSED_TOKENS = 500;
const LARGEST_NAMED = 3;

export interface ManifestRow {
  action: string;
  target: string;
  anchor?: string;
  /** The row as it was written. */
  text: string;
  /** Measured for a read, and the writer's guess otherwise. */
  tokens: number;
  read?: MeasuredRead;
  status: 'planned' | 'missing' | 'in-context' | 'over-budget';
}

export interface Measurement {
  rows: ManifestRow[];
  budget: number;
  /** The checkpoint and the planned rows. */
  tokens: number;
}

export interface MeasureOptions {
  root: string;
  budget: number;
  model?: string;
  /** The files that are in the context already. */
  present?: readonly string[];
}

/** Where a checkpoint's manifest is measured from, and how far. */
export function measureOptionsOf({ header }: Checkpoint, { settings, project }: Runtime): MeasureOptions {
  const budget = Number(header.budget) || settings['checkpoints.budget'];
  return { root: header.project && existsSync(header.project) ? header.project : project.root, budget };
}

const real = (path: string): string => (existsSync(path) ? realpathSync(path) : path);

export function manifestRows(manifest: string | undefined, options: MeasureOptions): ManifestRow[] {
  const present = new Set(options.present?.map(real));
  return itemsOf(manifest)
    .slice(0, MAX_ROWS)
    .flatMap((text): ManifestRow[] => {
      const [, verb, quoted, bare = '', rest = ''] = ROW.exec(text) ?? [];
      if (!verb) return [];
      const [, guess = UNGUESSED_TOKENS, thousands] = /[~≈] ?(\d+(?:\.\d+)?)(k?)/i.exec(rest) ?? [];
      const anchor = /anchor:? ["“`](.+?)["”`](?=[,:;\s]|$)/.exec(rest)?.[1];
      const row = { action: verb.toLowerCase(), target: quoted ?? bare.replace(/:$/, ''), anchor, text };
      if (row.action !== 'read') return [{ ...row, tokens: Number(guess) * (thousands ? 1000 : 1), status: 'planned' }];
      const read = measureRead(row, options.root, options.model);
      if (!read) return [{ ...row, tokens: 0, status: 'missing' }];
      return [{ ...row, read, tokens: read.tokens, status: present.has(real(read.path)) ? 'in-context' : 'planned' }];
    });
}

/** Rows are in order of need, so the first that passes the budget ends the plan, even if a later one would fit. */
export function measureManifest(
  { text, sections }: Pick<Checkpoint, 'text' | 'sections'>,
  options: MeasureOptions,
): Measurement {
  const rows = manifestRows(sections.manifest, options);
  let tokens = readingTokens(linesOf(text), options.model);
  let isSpent = false;
  for (const row of rows.filter(({ status }) => status === 'planned')) {
    isSpent ||= tokens + row.tokens > options.budget;
    if (isSpent) row.status = 'over-budget';
    else tokens += row.tokens;
  }
  return { rows, budget: options.budget, tokens };
}

export function describeSkipped({ rows }: Measurement): string[] {
  const labels = { 'in-context': 'Already back', missing: 'Missing', 'over-budget': 'Past the budget' };
  return Object.entries(labels).flatMap(([status, label]) => {
    const targets = rows.filter((row) => row.status === status).map(({ target }) => target);
    return targets.length > 0 ? `${label}, so skipped: ${targets.join(', ')}` : [];
  });
}

export function describeMeasurement(measurement: Measurement): string {
  const { rows, tokens, budget } = measurement;
  const planned = rows.filter(({ status }) => status === 'planned').sort((a, b) => b.tokens - a.tokens);
  const largest = planned.slice(0, LARGEST_NAMED).map((row) => `${row.target} ${shortFigure(row.tokens)}`);
  const cost = `Rehydrating adds up to about ${shortFigure(tokens)} tokens (budget ${shortFigure(budget)})`;
  return [largest.length > 0 ? `${cost}: ${largest.join(', ')}` : `${cost}.`, ...describeSkipped(measurement)].join(
    '\n',
  );
}
