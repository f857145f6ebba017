import type { HostCapabilities } from '../core/capabilities.ts';
import { artifactPath } from '../store/layout.ts';

export type WaysBack = Pick<HostCapabilities, 'fetchTool' | 'cliCommand'>;

/**
 * The one step that gets hidden lines back, in words for the model. A tool's own description says how to call it. In an
 * artifact's file, line N of the output is line N of the file.
 */
export function wayBack(id: string, { fetchTool, cliCommand }: WaysBack, home: string, flags: string = ''): string {
  return fetchTool ?? (cliCommand ? `${cliCommand} show ${id}${flags}` : `read ${artifactPath(home, id)}`);
}
