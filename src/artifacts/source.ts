import { clipped } from '../core/lines.ts';
import type { Quotable } from '../search/hits.ts';
import { passagesOf } from '../search/passages.ts';
import type { Artifact } from './artifact-file.ts';
import type { ArtifactInfo } from './index-log.ts';

/** An artifact, ready to be ranked and quoted. */
export interface ArtifactSource extends Quotable {
  info: ArtifactInfo;
}

/** What made an artifact, in a few words on one line. */
export function labelOf({ subject, tool, exitCode }: ArtifactInfo): string {
  return `${clipped(subject || tool, 80)}${exitCode ? `, exit ${exitCode}` : ''}`;
}

export function sourceOf({ lines, finalNewline: _finalNewline, ...info }: Artifact, note: string): ArtifactSource {
  const heading = `[${info.id}: ${labelOf(info)}; ${note}]`;
  return { id: info.id, info, title: `${info.tool} ${info.subject}`, heading, passages: passagesOf(lines) };
}
