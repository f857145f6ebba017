import { counted } from '../../core/figures.ts';
import { priceOverridesPath } from '../../cost/prices.ts';
import type { TranscriptReader } from '../../sessions/reader.ts';
import { labelOf } from './label.ts';
import type { ScanCounts } from './scan.ts';
import type { Totals } from './totals.ts';

type Skipped = Pick<ScanCounts, 'damagedLines' | 'rowsWithoutUsage' | 'unreadableFiles'>;

export function skippedIn({ damagedLines, rowsWithoutUsage, unreadableFiles }: Skipped): Skipped {
  return { damagedLines, rowsWithoutUsage, unreadableFiles };
}

export function skippedNotes({ damagedLines, unreadableFiles, notes = [] }: Skipped & { notes?: string[] }): string[] {
  return [
    ...(damagedLines > 0 ? [`Skipped ${counted(damagedLines, 'damaged transcript line')}.`] : []),
    ...(unreadableFiles > 0 ? [`Skipped ${counted(unreadableFiles, 'unreadable file')}.`] : []),
    ...notes,
  ];
}

export function unpricedNotes({ unpricedModels }: Totals, home: string): string[] {
  if (!unpricedModels) return [];
  const models = labelOf(unpricedModels.join(', '), 300);
  return [`Costs leave out models with no known price: ${models}. Add prices to ${priceOverridesPath(home)}.`];
}

/** `widerPeriod` is how to ask for more, where a period was given. */
export function noUsageNote(
  readers: readonly TranscriptReader[],
  env: NodeJS.ProcessEnv,
  widerPeriod?: string,
): string {
  const only = readers.length === 1 ? readers[0] : undefined;
  const usage = only ? `No ${only.title} usage` : 'No usage';
  const folders = readers.flatMap((reader) => reader.folders(env)).join(' or ');
  if (widerPeriod) return `${usage} in that period under ${folders}. Try ${widerPeriod}.`;
  const hint = only ? ` If its transcripts are elsewhere, set ${only.folderVariable}.` : '';
  return `${usage} was found under ${folders}.${hint}`;
}
