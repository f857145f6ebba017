// Every preview, stub and fetched text opens with `[spillway ID: …]`. This is the one place that recognises it.

export const MARKER_START = '[spillway ';
const MARKER = /\[spillway ([a-z0-9]{8}):( swept\b)?/g;
/** A host may put a failed command's status first. */
const STATUS_LINE = /^Exit code \d+\n/;

interface Marker {
  id: string;
  /** It stands for the whole text, where a preview shows some of it. */
  isStub: boolean;
}

export function markersIn(text: string): Marker[] {
  return Array.from(text.matchAll(MARKER), ([, id = '', swept]) => ({ id, isStub: swept !== undefined }));
}

/** The marker with which a result starts, if we wrote the result. */
export function openingMarker(text: string): Marker | undefined {
  const start = text.slice(0, 60).replace(STATUS_LINE, '');
  return start.startsWith(MARKER_START) ? markersIn(start)[0] : undefined;
}
