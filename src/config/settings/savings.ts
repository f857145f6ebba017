import { amount, choice, flag, lever, safestAt, userOnly, whole } from '../setting.ts';

export const SAVINGS_SETTINGS = {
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
  'longSessions.sweepEdits': lever(
    flag(true, 'Let a sweep also move long inputs of old calls: Write and Edit bodies, and here-documents.'),
    false,
  ),
  'longSessions.keepRecent': userOnly(whole(20, 1, 'A sweep leaves the results of this many latest replies alone.')),
  'longSessions.maxRisk': safestAt(
    0,
    userOnly(amount(0.15, 0, 1, 'The most that one sweep may cost, as a share of what the session has cost so far.')),
  ),
  'longSessions.compactFromTokens': safestAt(
    Number.MAX_SAFE_INTEGER,
    userOnly(whole(200_000, 20_000, 'The context size at which `auto` has Claude Code summarise.')),
  ),
  'promptCache.deferTools': lever(
    flag(true, 'List large built-in tools that you have not been using by name only. The agent can still load them.'),
    false,
  ),
  'promptCache.briefListings': lever(
    flag(
      true,
      'Describe by their first sentence the skills and agents that you have had for two weeks and never used.',
    ),
    false,
  ),
  'promptCache.extendLifetime': lever(
    flag(
      true,
      'Move a session from the 5-minute cache to the 1-hour one at the third expiry that this would have prevented.',
    ),
    false,
  ),
  'promptCache.keepWarm': lever(
    flag(
      true,
      'Renew the prompt cache while the agent waits for a tool or a subagent, within 2% of the session’s cost.',
    ),
    false,
  ),
  'promptCache.keepWarmWhileIdle': lever(
    flag(false, 'Also renew the cache for a while when you are away. It is paid for even if you do not come back.'),
    false,
  ),
};
