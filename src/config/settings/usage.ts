import { whole } from '../setting.ts';

export const USAGE_SETTINGS = {
  'analytics.warningTokens': whole(
    80_000,
    0,
    'Warn once when a session’s context passes this many tokens; 0 never warns.',
  ),
};
