import { amount, userOnly, whole } from '../setting.ts';

export const USAGE_SETTINGS = {
  'analytics.warningTokens': whole(0, 0, 'Warn once when a session’s context passes this many tokens; 0 never warns.'),
  'budget.dailyUsd': userOnly(
    amount(0, 0, 1e6, 'Warn once when a day’s work in one host passes this many dollars; 0 never warns.'),
  ),
  'budget.sessionUsd': userOnly(amount(0, 0, 1e6, 'Warn once when a session passes this many dollars; 0 never warns.')),
};
