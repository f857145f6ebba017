import { clipped } from '../../core/lines.ts';

/** Text from a transcript as one short line, without the characters that a terminal or a browser would act on. */
export function labelOf(text: string, maxChars: number): string {
  return clipped(text, maxChars).replace(/[\p{Cc}\p{Bidi_Control}]/gu, '\ufffd');
}

/** For a path, whose end tells the most. */
export function pathLabel(path: string, maxChars: number): string {
  const end = path.slice(1 - maxChars).replace(/^[\udc00-\udfff]/, '');
  return labelOf(path.length > maxChars ? `…${end}` : path, maxChars);
}

/** Eight characters of a session's id. Some hosts' ids start with the time, so those are known by their end. */
export function sessionLabel(id: string): string {
  return labelOf(/^ses_|^[\da-f]{8}-[\da-f]{4}-7/.test(id) ? id.slice(-8) : id.slice(0, 8), 8);
}
