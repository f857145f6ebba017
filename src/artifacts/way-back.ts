import { join } from 'node:path';
import type { HostCapabilities } from '../core/events.ts';
import { artifactPath } from '../store/layout.ts';

export type WaysBack = Pick<HostCapabilities, 'fetchTool' | 'cliCommand' | 'copiesFolder'>;

/**
 * The one step that gets hidden lines back, in words for the model. A tool's own description says how to call it. In an
 * artifact's file, line N of the output is line N of the file.
 */
export function wayBack(id: string, ways: WaysBack, home: string, flags: string = ''): string {
  const { fetchTool, cliCommand, copiesFolder } = ways;
  const file = copiesFolder ? join(copiesFolder, `${id}.json`) : artifactPath(home, id);
  return fetchTool ?? (cliCommand ? `${cliCommand} show ${id}${flags}` : `read ${file}`);
}
