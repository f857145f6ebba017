import { wayBack } from '../../artifacts/way-back.ts';
import type { HostCapabilities, ToolResult } from '../../core/events.ts';

interface FrameFacts {
  id: string;
  shownLines: number;
  clippedLines?: number;
  totalLines: number;
  forms?: string[];
  masked: number;
}

/** The first line of a preview. Every word of it is paid for again in each later request. */
export function frameLine(facts: FrameFacts, result: ToolResult, can: HostCapabilities, home: string): string {
  const { id, shownLines, clippedLines, totalLines, forms = [], masked } = facts;
  const notes = [
    result.exitCode !== undefined && `exit ${result.exitCode}`,
    `${shownLines} of ${totalLines} lines`,
    clippedLines && `${clippedLines} of them in part`,
    ...forms,
    masked > 0 && `${masked} ${masked === 1 ? 'secret' : 'secrets'} masked`,
    result.partial !== undefined && `partial: ${result.partial}`,
  ];
  return `[spillway ${id}: ${notes.filter(Boolean).join(', ')}. More: ${wayBack(id, can, home, ' --lines A-B | --grep RE')}]`;
}
