import type { Image } from '../core/image.ts';
import type { Artifact } from './artifact-file.ts';

const DATA_URL = /^data:(image\/[\w.+-]+);base64,/;

/** An image is stored as one line, a data URL, so that it needs no format of its own. */
export function imageAsText({ mediaType, base64 }: Image): string {
  return `data:${mediaType};base64,${base64}`;
}

/** A program that merely printed such a URL has a key line, which a stored image has not. */
export function storedImage({ lines, summary }: Artifact): Image | undefined {
  const [line = ''] = lines;
  const [start, mediaType] = (lines.length === 1 && summary.length === 0 && DATA_URL.exec(line)) || [];
  return start && mediaType ? { mediaType, base64: line.slice(start.length) } : undefined;
}
