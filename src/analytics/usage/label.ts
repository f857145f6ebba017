import { clipped } from '../../core/lines.ts';

/** Text from a transcript as one short line, without the characters that a terminal or a browser would act on. */
export function labelOf(text: string, maxChars: number): string {
  return clipped(text, maxChars).replace(/[\p{Cc}\p{Bidi_Control}]/gu, '\ufffd');
}

const PROJECT_CHARS = 28;

/** The host names a project by its whole path, of which the end tells the most. */
export function projectLabel(project: string): string {
  return labelOf(project.length > PROJECT_CHARS ? `…${project.slice(1 - PROJECT_CHARS)}` : project, PROJECT_CHARS);
}
