import { amount, choice, flag, lever, limit, list, safestAt, text, toggle, userOnly, whole } from './setting.ts';

/** No summary is longer, whatever its ratio. */
export const MAX_SUMMARY_TOKENS = 20_000;
export const RATIO_RANGE = [0.01, 0.9] as const;
export const BUDGET_RANGE = [1000, 1_000_000] as const;

/** Every setting by its full name. In a file, `a.b` may also be written as `b` inside an object `a`. */
export const SETTINGS = {
  enabled: toggle(true, 'Off leaves only fetching back and the write guard.'),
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
  maxStoredArtifacts: limit(
    2000,
    1,
    'Pruning keeps this many artifacts, beyond those of sessions that can be resumed.',
  ),
  maxArtifactAgeDays: limit(30, 1, 'Pruning removes older artifacts, unless their session can be resumed.'),
  maxStoreMegabytes: limit(500, 1, 'Past this size, beyond live sessions, the largest artifacts are pruned.'),
  hookDeadlineMs: userOnly(whole(8000, 100, 'After this long a hook gives up. Hosts stop waiting at 12 seconds.')),

  previewHeadChars: whole(1600, 0, 'The most that a log’s preview takes from the start of an output.'),
  previewTailChars: whole(2000, 0, 'The most that a log’s preview takes from the end of an output.'),
  summaryLineBudget: whole(8, 1, 'The key lines kept as an artifact’s summary.', 50),

  execRewriteBackend: lever(
    choice(['rtk-then-head', 'rtk', 'head', 'off'], 'What rewrites a noisy read-only command.'),
    'off',
  ),
  execRewriteScope: safestAt(
    'simple',
    userOnly(choice(['readOnly', 'simple'], 'Rewrite any read-only command line, or only a single plain command.')),
  ),
  execRewriteRtkBinary: userOnly(text('rtk', 'The RTK program: a name on PATH, or a path.')),
  execRewriteRtkTimeoutMs: whole(2000, 50, 'How long RTK may take to propose a rewrite.', 5000),
  execRewriteUnchecked: userOnly(
    flag(false, 'Use RTK even where the host then judges permissions on the rewritten text.'),
  ),
  readOnlyExecMaxLines: whole(50_000, 10, 'The most lines of a read-only command’s output that are shown.'),
  captureMaxLines: userOnly(
    whole(0, 0, 'Stop a command that can run away at this many lines. 0 stops it only at 64 MB of output.'),
  ),

  enablePromptRecall: toggle(true, 'Answer a follow-up prompt with lines from this session’s artifacts.'),
  recallLimit: whole(3, 1, 'The most artifacts recalled for one prompt.', 20),
  recallMinScore: amount(4, 0, 100, 'The score an artifact needs to be recalled.'),
  maxRecallChars: whole(5000, 200, 'The most characters recalled for one prompt.', 10_000),

  namespace: userOnly(text('auto', 'Whose memories, skills and summaries to use; `auto` is this project’s.')),
  autoSaveMemories: toggle(false, 'Save prompts that start with “remember that”.'),
  'context.maxTokens': whole(
    4000,
    50,
    'The budget for all that one prompt or one `context` call gets, with the labels around it.',
  ),
  'context.keywordWeight': amount(0.6, 0, 1, 'How much the match with the prompt counts in an item’s score.'),
  'context.recencyWeight': amount(0.25, 0, 1, 'How much being recent counts in an item’s score.'),
  'context.priorityWeight': amount(0.15, 0, 1, 'How much priority counts in an item’s score.'),
  'context.minInjectionScore': amount(0.12, 0, 1, 'The score that a matching item needs.'),
  'context.includeMemories': safestAt(false, flag(true, 'Offer memories.')),
  'context.includeSkills': safestAt(false, flag(true, 'Offer saved skills.')),
  'context.includeSummaries': safestAt(false, flag(true, 'Offer summaries of earlier sessions.')),
  'grounding.mode': safestAt(
    'off',
    choice(
      ['strict', 'normal', 'off'],
      '`strict` needs a clear match, `normal` takes a likely one, and `off` injects nothing.',
    ),
  ),
  'grounding.verbatimCritical': flag(true, 'Give a critical memory whole or not at all.'),
  'grounding.includeHeader': flag(true, 'Start the recalled notes with a line on how to treat them.'),
  'grounding.citeSources': flag(true, 'Give each item’s priority, score and date beside its id.'),

  'compression.auto': toggle(true, 'Summarise a long session when it ends.'),
  'compression.threshold': whole(8000, 100, 'A session longer than this many tokens is summarised when it ends.'),
  'compression.targetRatio': amount(0.2, ...RATIO_RANGE, 'The most a summary takes, as a share of its session.'),
  'compression.maxTokens': whole(1800, 200, 'The most tokens in a summary; `--ratio` lifts it.', MAX_SUMMARY_TOKENS),
  'compression.keepLastMessages': whole(4, 0, 'The latest messages that a summary keeps as they were.'),

  'checkpoints.enabled': toggle(
    true,
    'At each compaction, store every call, add notes to the summary and write a checkpoint.',
  ),
  'checkpoints.contract': toggle(true, 'Give the summariser the contract in your checkpoint profile.'),
  'checkpoints.fork': lever(
    choice(
      ['never', 'warm', 'always'],
      'When a fork of the session writes the checkpoint. `warm`: only while it can read the prompt cache.',
    ),
    'never',
  ),
  'checkpoints.budget': whole(150_000, BUDGET_RANGE[0], 'The most tokens that a rehydrate reads.', BUDGET_RANGE[1]),
  autoRehydrate: lever(
    choice(['off', 'after-save', 'always'], 'After which compactions the checkpoint and its files are read unasked.'),
    'off',
  ),
  suggestFrom: userOnly(
    whole(0, -1, 'The context size from which a save is offered. 0: from `suggestTo`, if set. -1: never.'),
  ),
  suggestTo: userOnly(whole(0, 0, 'From `suggestFrom` up to this size, the offer waits for a commit or the like.')),

  trackSavings: safestAt(false, userOnly(flag(true, 'Record savings and costs in the ledger.'))),
  showActivity: userOnly(flag(true, 'Tell you of each shortened result, recall and memory, and show the status line.')),
  holdout: userOnly(amount(0, 0, 1, 'The share of sessions left untouched, for `stats` to compare with.')),
  'longSessions.mode': lever(
    choice(
      ['sweep', 'suggest', 'auto', 'off'],
      '`sweep` moves old history to the store on opencode and pi. `auto` also has Claude Code summarise early, `suggest` only offers either, and `off` does neither.',
    ),
    'suggest',
    'off',
  ),
  'longSessions.sweepEdits': toggle(
    true,
    'Let a sweep also move long inputs of old calls: Write and Edit bodies, and here-documents.',
  ),
  'longSessions.keepRecent': userOnly(whole(20, 1, 'A sweep leaves the results of this many latest replies alone.')),
  'longSessions.maxRisk': safestAt(
    0,
    userOnly(amount(0.15, 0, 1, 'The most that one sweep may cost, as a share of what the session has cost so far.')),
  ),
  'longSessions.compactFromTokens': limit(
    200_000,
    20_000,
    'The context size at which `auto` has Claude Code summarise. The client goes no lower than 67,000.',
  ),
  'promptCache.deferTools': toggle(
    true,
    'List large built-in tools that you have not been using by name only. The agent can still load them.',
  ),
  'promptCache.briefListings': toggle(
    true,
    'Describe by their first sentence the skills and agents that you have had for two weeks and never used.',
  ),
  'promptCache.extendLifetime': toggle(
    true,
    'Move a session from the 5-minute cache to the 1-hour one at the third expiry that this would have prevented.',
  ),
  'promptCache.keepWarm': toggle(
    true,
    'Renew the prompt cache while the agent waits for a tool or a subagent, within 2% of the session’s cost.',
  ),
  'promptCache.keepWarmWhileIdle': toggle(
    false,
    'Also renew the cache for a while when you are away. It is paid for even if you do not come back.',
  ),

  'analytics.warningTokens': whole(0, 0, 'Warn once when a session’s context passes this many tokens; 0 never warns.'),
  'budget.dailyUsd': userOnly(
    amount(
      0,
      0,
      1e6,
      'Warn once when a day’s work in Claude Code, opencode and pi passes this many dollars; 0 never warns.',
    ),
  ),
  'budget.sessionUsd': userOnly(amount(0, 0, 1e6, 'Warn once when a session passes this many dollars; 0 never warns.')),
};

export type SettingName = keyof typeof SETTINGS;
export type Settings = { readonly [Name in SettingName]: (typeof SETTINGS)[Name]['fallback'] };

export const SETTING_NAMES = Object.keys(SETTINGS) as SettingName[];
/** The few that most people might change. `spillway settings` and the settings page lead with them. */
export const MAIN_SETTINGS: readonly SettingName[] = [
  'enabled',
  'longSessions.mode',
  'promptCache.keepWarmWhileIdle',
  'mode',
  'maxInlineChars',
  'leaveAlone',
  'enablePromptRecall',
  'maxStoreMegabytes',
];
export const DEFAULT_SETTINGS = Object.fromEntries(
  SETTING_NAMES.map((name) => [name, SETTINGS[name].fallback]),
) as Settings;

export function variableOf(name: SettingName): string {
  return `SPILLWAY_${name
    .replace(/([a-z])([A-Z])/g, '$1_$2')
    .replaceAll('.', '_')
    .toUpperCase()}`;
}

/** Whether history is swept without anyone being asked. */
export function sweepsUnasked({ 'longSessions.mode': mode }: Pick<Settings, 'longSessions.mode'>): boolean {
  return mode === 'sweep' || mode === 'auto';
}
