import { join } from 'node:path';
import * as z from 'zod/mini';
import type { Runtime } from '../config/runtime.ts';
import type { Origin } from '../core/events.ts';
import { dayOf } from '../core/time.ts';
import { despiteFaults } from './faults.ts';
import { appendRecord } from './files.ts';
import { ledgerFolder } from './layout.ts';

export const ledgerRowSchema = z.object({
  version: z.literal(1),
  at: z.number(),
  /** Any word is read, as a later version may write others than `LedgerOp`. */
  op: z.string(),
  host: z.string(),
  session: z.string(),
  agent: z.optional(z.string()),
  project: z.string(),
  model: z.optional(z.string()),
  transcript: z.optional(z.string()),
  callId: z.optional(z.string()),
  tool: z.optional(z.string()),
  rule: z.optional(z.string()),
  artifact: z.optional(z.string()),
  /** Estimated o200k_base tokens that the host would have sent without us; 0 for anything we add. */
  baseline: z.number(),
  /** Estimated o200k_base tokens that the model was sent. */
  returned: z.number(),
  /** What a request of our own used, or a `turn` of a session with no transcript, in the model's tokens. No transcript records it. */
  usage: z.optional(
    z.object({
      input: z.number(),
      output: z.number(),
      cacheRead: z.number(),
      cacheWrite5m: z.number(),
      cacheWrite1h: z.number(),
    }),
  ),
  /** The size of context at which the host would have summarised by itself. */
  compactsAt: z.optional(z.number()),
});

export type LedgerRow = z.infer<typeof ledgerRowSchema>;
type LedgerOp =
  | 'spill'
  | 'sweep'
  | 'thinking'
  | 'summary'
  | 'defer'
  | 'listing'
  | 'lifetime'
  | 'turn'
  | 'ping'
  | 'fetch-back'
  | 'recall'
  | 'memory'
  | 'checkpoint'
  | 'fork'
  | 'notice'
  | 'holdout'
  | 'treated';
type LedgerEntry = { op: LedgerOp } & Pick<
  LedgerRow,
  'baseline' | 'returned' | 'callId' | 'tool' | 'rule' | 'artifact' | 'usage' | 'compactsAt'
>;

/** Appends to the day's ledger. A failure to record never fails the operation. */
export function recordInLedger(runtime: Runtime, origin: Origin, entry: LedgerEntry): void {
  if (!runtime.settings.trackSavings) return;
  const { cwd: _cwd, hostCopies: _hostCopies, ...source } = origin;
  const row: LedgerRow = { version: 1, at: runtime.now(), ...source, project: runtime.project.key, ...entry };
  despiteFaults(runtime.home, 'ledger', () =>
    appendRecord(join(ledgerFolder(runtime.home), `${dayOf(row.at)}.jsonl`), row),
  );
}
