import { amount, flag, userOnly } from '../setting.ts';

export const SAVINGS_SETTINGS = {
  trackSavings: userOnly(flag(true, 'Record savings and costs in the ledger.')),
  holdout: userOnly(amount(0, 0, 1, 'The share of sessions left untouched, for `stats` to compare with.')),
};
