import { priceOverridesPath } from '../../cost/prices.ts';
import { transcriptFolders } from '../../hosts/claude-code/transcript-files.ts';
import { counted } from '../savings/figures.ts';
import { labelOf } from './label.ts';
import type { ScanCounts } from './scan.ts';
import type { Totals } from './totals.ts';

type Skipped = Pick<ScanCounts, 'damagedLines' | 'rowsWithoutUsage' | 'unreadableFiles'>;

export function skippedIn({ damagedLines, rowsWithoutUsage, unreadableFiles }: Skipped): Skipped {
  return { damagedLines, rowsWithoutUsage, unreadableFiles };
}

export function skippedNotes({ damagedLines, unreadableFiles }: Skipped): string[] {
  return [
    ...(damagedLines > 0 ? [`Skipped ${counted(damagedLines, 'damaged transcript line')}.`] : []),
    ...(unreadableFiles > 0 ? [`Skipped ${counted(unreadableFiles, 'unreadable file')}.`] : []),
  ];
}

export function unpricedNotes({ unpricedModels }: Totals, home: string): string[] {
  if (!unpricedModels) return [];
  const models = labelOf(unpricedModels.join(', '), 300);
  return [`Costs leave out models with no known price: ${models}. Add prices to ${priceOverridesPath(home)}.`];
}

/** `widerPeriod` is how to ask for more, where a period was given. */
export function noUsageNote(env: NodeJS.ProcessEnv, widerPeriod?: string): string {
  const folders = transcriptFolders(env).join(' or ');
  if (widerPeriod) return `No Claude Code usage in that period under ${folders}. Try ${widerPeriod}.`;
  return `No Claude Code usage was found under ${folders}. If its transcripts are elsewhere, set CLAUDE_CONFIG_DIR.`;
}
