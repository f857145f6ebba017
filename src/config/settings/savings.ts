import { amount, choice, flag, userOnly, whole } from '../setting.ts';

export const SAVINGS_SETTINGS = {
  trackSavings: userOnly(flag(true, 'Record savings and costs in the ledger.')),
  holdout: userOnly(amount(0, 0, 1, 'The share of sessions left untouched, for `stats` to compare with.')),
  'longSessions.mode': userOnly(
    choice(['suggest', 'auto', 'off'], 'Offer a sweep or a compaction when it pays, do it unasked, or do neither.'),
  ),
  'longSessions.sweepEdits': userOnly(flag(false, 'Let a sweep also move the bodies of old Write and Edit calls.')),
  'longSessions.keepRecent': userOnly(whole(10, 1, 'A sweep leaves the results of this many latest replies alone.')),
  'longSessions.maxRisk': userOnly(
    amount(0.05, 0, 1, 'The most that one sweep or summary may cost, as a share of what the session has cost so far.'),
  ),
  'longSessions.compactFromTokens': userOnly(
    whole(200_000, 20_000, 'No summary is offered or started in a smaller context, whatever it would save.'),
  ),
};
