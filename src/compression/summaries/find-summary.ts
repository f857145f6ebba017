import type { Runtime } from '../../config/runtime.ts';
import { clipped } from '../../core/lines.ts';
import { UserError } from '../../core/user-error.ts';
import { byIdOrPrefix } from './find-sessions.ts';
import { listSummaries, MAX_STORED_SUMMARIES, type Summary } from './summaries.ts';

/** A stored summary by its id or a unique start of it. */
export function findSummary(runtime: Runtime, wanted: string): Summary {
  const summary = byIdOrPrefix(listSummaries(runtime, MAX_STORED_SUMMARIES), wanted);
  if (summary) return summary;
  throw new UserError(`There is no summary "${clipped(wanted, 60)}". See \`spillway compress list\`.`);
}
