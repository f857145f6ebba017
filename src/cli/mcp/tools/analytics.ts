import * as z from 'zod/mini';
import { budgetStatus } from '../../../analytics/budget/status.ts';
import { QUICK_AUDIT_BYTES, summariseSavings } from '../../../analytics/savings/summary.ts';
import { GROUPINGS } from '../../../analytics/savings/tally.ts';
import { timeArgument } from '../../arguments.ts';
import { described, mcpTool } from '../tool.ts';

export const savings = mcpTool({
  name: 'savings',
  description: 'Estimated tokens that Spillway saved, net of added context and fetch-backs. May be negative.',
  input: {
    since: described(z.optional(z.string()), 'An age such as 7d, or an ISO date.'),
    by: z.optional(z.enum(GROUPINGS)),
  },
  run: ({ since, by }, runtime) =>
    summariseSavings(runtime, {
      since: since === undefined ? undefined : timeArgument('since', since, runtime.now()),
      by,
      audit: { maxBytes: QUICK_AUDIT_BYTES, readers: runtime.reader ? [runtime.reader] : [] },
    }),
});

export const budget = mcpTool({
  name: 'budget',
  description: 'What is left of the five-hour and weekly limits, and whether each figure is measured or a guess.',
  input: {},
  run: (_input, runtime) => budgetStatus(runtime),
});
