import { choice, flag, lever, list, safestAt, userOnly, whole } from '../setting.ts';

export const SPILL_SETTINGS = {
  enabled: lever(flag(true, 'Turns every hook on or off.'), false),
  mode: safestAt('tidy', choice(['preview', 'tidy'], '`tidy` removes noise and never omits a distinct line.')),
  minReduceChars: whole(2000, 200, 'Results shorter than this always pass untouched.'),
  previewFromChars: whole(4000, 1000, 'Logs this long get a preview. Shorter ones lose only their noise.'),
  maxInlineChars: whole(
    50_000,
    1000,
    'Answers up to this long arrive whole, if the host would send them whole. No preview is longer.',
  ),
  leaveAlone: safestAt(
    ['*'],
    list(
      'Commands, by their first words, and tools, by name, whose output is never shortened. A final `*` matches any ending.',
    ),
  ),
  autoLimitReadByDefault: flag(false, 'Cap a whole-file read of a source file at `defaultReadLimit` lines.'),
  defaultReadLimit: whole(400, 10, 'The lines that a capped read shows.'),
  defaultWebFetchChars: whole(50_000, 1000, 'Fetched pages longer than this get an outline.'),
  maskSecrets: userOnly(flag(true, 'Mask keys, tokens and passwords in everything that is stored.')),
  maxStoredArtifacts: safestAt(
    Number.MAX_SAFE_INTEGER,
    userOnly(whole(2000, 1, 'Pruning keeps this many artifacts, beyond those of sessions that can be resumed.')),
  ),
  maxArtifactAgeDays: safestAt(
    Number.MAX_SAFE_INTEGER,
    userOnly(whole(30, 1, 'Pruning removes older artifacts, unless their session can be resumed.')),
  ),
  maxStoreMegabytes: safestAt(
    Number.MAX_SAFE_INTEGER,
    userOnly(whole(500, 1, 'Past this size, beyond live sessions, the largest artifacts are pruned.')),
  ),
  hookDeadlineMs: userOnly(whole(8000, 100, 'After this long a hook gives up. Hosts stop waiting at 12 seconds.')),
};
