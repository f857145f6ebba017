import { whole } from '../setting.ts';

export const USAGE_SETTINGS = {
  'analytics.warningTokens': whole(80_000, 0, 'Warn once when a session passes this many tokens; 0 never warns.'),
};
