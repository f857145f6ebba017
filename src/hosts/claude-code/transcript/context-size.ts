import { statSync } from 'node:fs';
import { contextTokens } from '../../../core/usage.ts';
import { parseFields } from '../../../sessions/fields.ts';
import { fileLines } from '../../../store/file-lines.ts';
import { usageOfRow } from '../usage-row.ts';
import { isSubagentFile } from './place.ts';

/** The last reply is nearly always in the first of these. */
const TAIL_BYTES = [32_000, 1_000_000];

function sizeAfter(line: string, isSubagent: boolean): number | undefined {
  if (!line.includes('usage"') && !line.includes('compact_boundary"')) return undefined;
  // The tail starts in mid-line, and its last line may be half written.
  const row = parseFields(line);
  if (row?.subtype === 'compact_boundary') return 0;
  const usage = usageOfRow(row);
  return usage && (isSubagent || !usage.sidechain) ? contextTokens(usage) + usage.output : undefined;
}

/** A session's context after its last reply, from the end of its transcript. It is 0 when unknown or just compacted. */
export function contextSize(transcript: string): number {
  const stats = statSync(transcript, { throwIfNoEntry: false });
  if (!stats?.isFile()) return 0;
  for (const bytes of TAIL_BYTES) {
    for (const text of [...fileLines(transcript, Math.max(0, stats.size - bytes))].reverse()) {
      const size = sizeAfter(text, isSubagentFile(transcript));
      if (size !== undefined) return size;
    }
    if (stats.size <= bytes) break;
  }
  return 0;
}
