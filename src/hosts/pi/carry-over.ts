import { beforeSummary } from '../../compression/checkpoint/before-summary.ts';
import { situationOf } from '../../compression/situation.ts';
import type { Runtime } from '../../config/runtime.ts';
import { isHeldOut } from '../../pipeline/gate.ts';
import { asFields, asName, type Fields } from '../../sessions/fields.ts';
import type { EventBase } from '../kit/in-process.ts';
import { reader } from './transcript.ts';

// A turn carries on after a compaction with no new prompt, and a message queued then would start a turn of its own. So
// what the new context needs is kept in an entry after the compaction, and joins the summary in every request.

export const RESTORED_ENTRY = 'spillway-restored';

/** pi takes no instructions for its summariser from an extension, so this only writes the checkpoint. */
export function prepareForSummary(runtime: Runtime, { origin }: EventBase, reason: string): void {
  const { settings } = runtime;
  if (!settings.enabled || !settings['checkpoints.enabled'] || isHeldOut(origin.session, runtime)) return;
  beforeSummary(situationOf({ ...runtime, reader }, origin), reason === 'manual' ? 'manual' : 'auto');
}

export function addRestored(messages: readonly Fields[], branch: readonly Fields[]): void {
  const latest = branch.findLast(({ type, customType }) => type === 'compaction' || customType === RESTORED_ENTRY);
  const text = asName(asFields(latest?.data).text);
  const message = messages.find(({ role }) => role === 'compactionSummary');
  if (text && message) message.summary = `${message.summary}\n\n${text}`;
}
