import { statSync } from 'node:fs';
import { sep } from 'node:path';
import type { FeatureHandler, SessionEndEvent } from '../../../core/events.ts';
import type { SessionRuntime } from '../../../sessions/reader.ts';
import { scanTranscripts } from '../history.ts';
import { openHistory } from '../open-history.ts';

/** The host gives this hook little time. A larger session waits for the next `spillway usage`. */
const MAX_SESSION_BYTES = 30_000_000;

/** Copies the session's usage to the history, so that it is there even if nobody asks before the host deletes it. */
export const handle: FeatureHandler<SessionEndEvent, SessionRuntime> = ({ origin: { transcript } }, runtime) => {
  const { reader } = runtime;
  if (!reader || !transcript || !runtime.settings.trackSavings) return undefined;
  const folder = reader.folders(runtime.env).find((candidate) => transcript.startsWith(candidate + sep));
  if (!folder) return undefined;
  const paths = [transcript, ...reader.find([transcript.replace(/\.jsonl$/, '')])];
  const bytes = paths.reduce((sum, path) => sum + (statSync(path, { throwIfNoEntry: false })?.size ?? 0), 0);
  if (bytes <= MAX_SESSION_BYTES) scanTranscripts(openHistory(runtime.home, folder), { reader, folder }, paths);
  return undefined;
};
