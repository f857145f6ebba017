import type { HostCapabilities } from '../../core/capabilities.ts';
import type { ToolResult } from '../../core/events.ts';
import { artifactPath } from '../../store/layout.ts';

export interface FrameFacts {
  id: string;
  shownLines: number;
  totalLines: number;
  masked: number;
}

/** The one step that gets hidden lines back. In an artifact's file, line N of the output is line N of the file. */
export function wayBack(id: string, can: Pick<HostCapabilities, 'cliCommand'>, home: string): string {
  return can.cliCommand ? `${can.cliCommand} show ${id} --lines A-B | --grep RE` : `read ${artifactPath(home, id)}`;
}

/** The first line of a preview. Every word of it is paid for again in each later request. */
export function frameLine(facts: FrameFacts, result: ToolResult, can: HostCapabilities, home: string): string {
  const { id, shownLines, totalLines, masked } = facts;
  const notes = [
    result.exitCode !== undefined && `exit ${result.exitCode}`,
    `${shownLines} of ${totalLines} lines`,
    masked > 0 && `${masked} ${masked === 1 ? 'secret' : 'secrets'} masked`,
    result.partial !== undefined && `partial: ${result.partial}`,
  ];
  return `[spillway ${id}: ${notes.filter(Boolean).join(', ')}. More: ${wayBack(id, can, home)}]`;
}
