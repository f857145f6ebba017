import { counted } from '../../core/figures.ts';
import { groupedBy } from '../../core/lists.ts';
import { priceOverridesPath } from '../../cost/prices.ts';
import type { TranscriptReader } from '../../sessions/reader.ts';
import type { UsageHistory } from './history.ts';
import { labelOf, pathLabel } from './label.ts';
import type { Totals } from './totals.ts';

const NAMED_FILES = 10;

export function skippedIn({ damagedLines, rowsWithoutUsage, unreadable }: UsageHistory): Record<string, number> {
  return { damagedLines, rowsWithoutUsage, unreadableFiles: unreadable.length };
}

/** Names the first few files for each reason. */
export function skippedNotes({
  damagedLines,
  unreadable,
}: Pick<UsageHistory, 'damagedLines' | 'unreadable'>): string[] {
  const files = [...groupedBy(unreadable, ({ reason }) => reason)].map(([reason, group]) => {
    const named = group.slice(0, NAMED_FILES).map(({ path }) => pathLabel(path, 200));
    if (group.length > NAMED_FILES) named.push('…');
    return `Skipped ${counted(group.length, 'unreadable file')} (${named.join(', ')}): ${labelOf(reason, 300)}`;
  });
  return damagedLines > 0 ? [`Skipped ${counted(damagedLines, 'damaged transcript line')}.`, ...files] : files;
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
