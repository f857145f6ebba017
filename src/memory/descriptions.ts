import { join } from 'node:path';
import * as z from 'zod/mini';
import type { Runtime } from '../config/runtime.ts';
import type { FeatureHandler, Origin, PromptEvent } from '../core/events.ts';
import { keyOf } from '../prompt-cache/brief-listings.ts';
import type { SessionRuntime } from '../sessions/reader.ts';
import { readDerived, writeAtomically } from '../store/files.ts';
import { cacheFolder, sessionFolder } from '../store/layout.ts';
import { injectedKeys, noteInjected } from './injected.ts';
import type { Item } from './items.ts';
import { rankItems } from './rank-items.ts';

const MAX_MATCHES = 3;
const HEADER = '[spillway: whole descriptions of what is listed briefly; they may not apply]';

const shortenedSchema = z.object({
  version: z.literal(1),
  entries: z.array(z.object({ kind: z.enum(['skill', 'agent']), name: z.string(), description: z.string() })),
});

/** A skill or an agent that the model knows only by its first sentence, with its whole description. */
export type Shortened = z.infer<typeof shortenedSchema>['entries'][number];

const sessionPath = ({ home }: Runtime, { session }: Origin): string =>
  join(sessionFolder(home, session), 'shortened.json');
const projectPath = ({ home, project }: Runtime, { host }: Origin): string =>
  join(cacheFolder(home), `shortened-${host}-${project.key}.json`);
const entriesAt = (path: string): Shortened[] | undefined => readDerived(path, shortenedSchema)?.entries;

/** Call for each listing of a session's main thread. */
export function noteShortened(runtime: Runtime, origin: Origin, added: readonly Shortened[]): void {
  const all = [...(entriesAt(sessionPath(runtime, origin)) ?? []), ...added];
  const entries = [...new Map(all.map((entry) => [keyOf(entry), entry])).values()];
  for (const path of [sessionPath, projectPath])
    writeAtomically(path(runtime, origin), JSON.stringify({ version: 1, entries }));
}

/** A fork has another session's listing under a new id, and the project's latest listing is the nearest to that. */
function shortenedIn(runtime: SessionRuntime, origin: Origin): Shortened[] {
  const own = entriesAt(sessionPath(runtime, origin));
  if (own || !runtime.settings['promptCache.briefListings']) return own ?? [];
  const latest = entriesAt(projectPath(runtime, origin));
  return latest && origin.transcript && runtime.reader?.contextSize?.(origin.transcript) ? latest : [];
}

/** Those that a prompt may be about, best first. */
export function matchingEntries(runtime: Runtime, prompt: string, entries: readonly Shortened[]): Shortened[] {
  const items = entries.map(
    ({ name, description }): Item => ({
      ...{ kind: 'skill', name, labels: [name], matched: description, text: description },
      ...{ priority: 'normal', updatedAt: runtime.now() },
    }),
  );
  return rankItems(runtime, prompt, items, 'normal')
    .slice(0, MAX_MATCHES)
    .flatMap(({ item }) => entries[items.indexOf(item)] ?? []);
}

/** Gives the model the whole description of each briefly listed skill or agent that the prompt matches, once in a context. */
export const handle: FeatureHandler<PromptEvent, SessionRuntime> = ({ origin, text: prompt }, runtime, roomChars) => {
  const matches = matchingEntries(runtime, prompt, shortenedIn(runtime, origin));
  if (matches.length === 0) return undefined;
  const given = injectedKeys(runtime.home, origin.session);
  const keys: string[] = [];
  let text = HEADER;
  for (const entry of matches) {
    const longer = `${text}\n- ${keyOf(entry)}: ${entry.description}`;
    if (given.has(keyOf(entry)) || longer.length > roomChars) continue;
    keys.push(keyOf(entry));
    text = longer;
  }
  if (keys.length === 0) return undefined;
  noteInjected(runtime.home, origin.session, keys);
  return { op: 'recall', text };
};
