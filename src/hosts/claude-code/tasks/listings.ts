import { recordBriefListing } from '../../../cost/record-levers.ts';
import { matchingEntries, noteShortened } from '../../../memory/descriptions.ts';
import { briefly, isListedBriefly, noteListed } from '../../../prompt-cache/brief-listings.ts';
import { loadToolHistory, saveToolHistory } from '../../../prompt-cache/tool-history.ts';
import { entriesIn, withDescriptions } from '../listing-text.ts';
import type { TaskHandler } from '../mod/protocol.ts';
import { reader } from '../transcript.ts';
import { withOwnTranscript } from './live-session.ts';

/** What comes with the user to every project. Any other source is the project, the organisation or this run's flags. */
const GENERAL_SOURCES = ['userSettings', 'plugin', 'built-in', 'mcp', 'syncedSkills'];

/** The client makes a listing after the thread's first prompt, so what that prompt matches simply stays whole. */
export const shortenListing: TaskHandler<'listing'> = (runtime, origin, { kind, text, sources, prompt }) => {
  const [now, entries] = [runtime.now(), entriesIn(kind, text).map((entry) => ({ ...entry, kind }))];
  const history = saveToolHistory(runtime, reader, noteListed(loadToolHistory(runtime, reader), entries, now));
  const unused = entries.filter(({ name, description }) => {
    // The client names no source for its built-in agents.
    const isOwn = !GENERAL_SOURCES.includes(sources[name] ?? (kind === 'agent' ? 'built-in' : ''));
    return (
      briefly(description) !== description && isListedBriefly({ kind, name, isOwn }, history, now, runtime.settings)
    );
  });
  const matching = matchingEntries(runtime, prompt, unused);
  const shortened = unused.filter((entry) => !matching.includes(entry));
  if (!origin.agent) noteShortened(runtime, origin, shortened);
  const brief = withDescriptions(kind, text, ({ name, description }) =>
    shortened.some((entry) => entry.name === name) ? briefly(description) : description,
  );
  if (brief !== text) recordBriefListing(runtime, withOwnTranscript(origin), text, brief);
  return { text: brief };
};
