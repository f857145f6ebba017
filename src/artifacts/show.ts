import { clipped } from '../core/lines.ts';
import { UserError } from '../core/user-error.ts';
import type { Artifact } from './artifact-file.ts';
import { EXCERPT_CHARS, type Excerpt, type ExcerptRequest, excerptOf } from './excerpt.ts';
import { callsNamed, findArtifact } from './find.ts';
import { storedImage } from './image.ts';
import type { ArtifactInfo } from './index-log.ts';
import { listArtifacts } from './list.ts';
import type { Reach } from './reach.ts';
import { labelOf } from './source.ts';

const MAX_IDS = 20;
const LEAST_CHARS = 500;
const LISTED_CALLS = 8;

export interface ShowRequest extends ExcerptRequest {
  /** One id or several, with commas or spaces between. */
  id?: string;
  /** With no id: the command or path of a call, whose latest result is meant. */
  run?: string;
  reach?: Reach;
}

/** `others` are further calls that the request's `run` names. */
type Part = Excerpt & { artifact: Artifact; others: ArtifactInfo[] };
export type Shown = Part | { id: string; error: string };

function idsIn(given: string = ''): string[] {
  return [...new Set(given.split(/[\s,]+/).filter(Boolean))];
}

/** The artifacts within reach that some ids may mean. With no id, that is all of them. */
export function artifactsNamed(home: string, reach: Reach, id?: string): ArtifactInfo[] {
  const starts = idsIn(id?.toLowerCase());
  const isNamed = (info: ArtifactInfo): boolean =>
    starts.length === 0 || starts.some((start) => info.id.startsWith(start));
  return listArtifacts(home, { reach }).filter(isNamed);
}

function wanted(home: string, { id, run, reach }: ShowRequest): { ids: string[]; others: ArtifactInfo[] } {
  const ids = idsIn(id);
  if (ids.length > MAX_IDS) throw new UserError(`Give at most ${MAX_IDS} ids at a time.`);
  if (ids.length > 0) return { ids, others: [] };
  if (!run) throw new UserError('Give an id, or what was run. `spillway list` shows both.');
  const { calls } = callsNamed(home, run, reach);
  const latest = calls.find(({ isInput }) => !isInput) ?? calls[0];
  if (!latest) throw new UserError(`No stored call has "${clipped(run, 60)}" in its command or path.`);
  return { ids: [latest.id], others: calls.filter((call) => call !== latest) };
}

async function open(home: string, id: string, { path, reach }: ShowRequest, isRaw: boolean): Promise<Artifact> {
  const artifact = findArtifact(home, id, reach);
  if (!path) return artifact;
  const { valuesAt } = await import('./json-path.ts');
  const lines = valuesAt(artifact, path).map(({ place, json }) => (isRaw ? json : `${place}: ${json}`));
  return { ...artifact, lines, finalNewline: lines.length > 0 };
}

/** The artifacts that a request names, or the bare values at its path. It throws if one of them cannot be had. */
export function openWanted(home: string, request: ShowRequest): Promise<Artifact[]> {
  return Promise.all(wanted(home, request).ids.map((id) => open(home, id, request, true)));
}

/** Excerpts that share one room. Among several, one that cannot be had gives its reason and the others still come. */
export async function showArtifacts(home: string, request: ShowRequest): Promise<Shown[]> {
  const { ids, others } = wanted(home, request);
  const isAlone = ids.length === 1 && request.maxChars === undefined;
  const shown: Shown[] = [];
  let room = request.maxChars ?? EXCERPT_CHARS;
  for (const [at, id] of ids.entries()) {
    try {
      const artifact = await open(home, id, request, false);
      if (!isAlone && storedImage(artifact)) throw new UserError(`Artifact ${id} is an image. Ask for it alone.`);
      const excerpt = excerptOf(artifact, { ...request, maxChars: Math.ceil(room / (ids.length - at)) });
      room = Math.max(room - excerpt.text.length, LEAST_CHARS * (ids.length - at));
      shown.push({ ...excerpt, artifact, others });
    } catch (error) {
      if (isAlone || !(error instanceof UserError)) throw error;
      shown.push({ id, error: error.message });
    }
  }
  return shown;
}

const sameCall = ({ artifact, next }: Part): string =>
  `the same call with ${JSON.stringify({ id: artifact.id, ...next })}`;

/** `howToGoOn` words the step to the rest of an excerpt, which for a tool is another call. */
export function printShown(shown: readonly Shown[], howToGoOn: (part: Part) => string | undefined = sameCall): string {
  const lines = shown.flatMap((part) => {
    if ('error' in part) return `[${part.error}]`;
    const { text, next, others } = part;
    const listed = others.slice(0, LISTED_CALLS).map((info) => `${info.id} ${labelOf(info)}`);
    const unlisted = others.length > listed.length ? `; and ${others.length - listed.length} more` : '';
    return [
      text,
      next && `[More: ${howToGoOn(part)}]`,
      others[0] && `[Also, newest first: ${listed.join('; ')}${unlisted}]`,
    ];
  });
  return lines.filter(Boolean).join('\n');
}
