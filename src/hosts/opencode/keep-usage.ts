import { appendToHistory, historyFolder } from '../../analytics/usage/history-log.ts';
import { projectName } from '../../analytics/usage/request.ts';
import type { Runtime } from '../../config/runtime.ts';
import type { Origin } from '../../core/events.ts';
import type { HostCall } from '../../core/host.ts';
import { asFields, type Fields } from '../../sessions/fields.ts';
import { sessionStore } from './folders.ts';
import { toUsage } from './messages.ts';

/**
 * Copies a finished reply's usage to the history. So it is counted where Node cannot read opencode's database, and
 * after `/undo` has deleted the reply from there.
 */
export function keepUsage(origin: Origin, info: Fields, parent: string | undefined): HostCall<Runtime> | undefined {
  const usage = asFields(info.time).completed ? toUsage(info, parent) : undefined;
  if (!usage?.id) return undefined;
  const request = {
    ...usage,
    id: usage.id,
    session: usage.session ?? origin.session,
    project: projectName(origin.cwd),
  };
  return {
    task: 'keep-usage',
    origin,
    run({ home, env, settings }) {
      if (settings.enabled && settings.trackSavings) appendToHistory(historyFolder(home, sessionStore(env)), [request]);
    },
  };
}
