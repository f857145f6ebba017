import { clipped } from '../core/lines.ts';
import type { ArtifactInfo } from './artifact-index.ts';

/** What made an artifact, in a few words on one line. */
export function sourceOf({ subject, tool, exitCode }: Pick<ArtifactInfo, 'subject' | 'tool' | 'exitCode'>): string {
  return `${clipped(subject || tool, 80)}${exitCode ? `, exit ${exitCode}` : ''}`;
}
