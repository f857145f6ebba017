import { handle as warnOfCost } from '../../analytics/budget/on/turn-end.ts';
import { handle as recordTreated } from '../../analytics/savings/on/session-start.ts';
import { handle as keepUsage } from '../../analytics/usage/on/session-end.ts';
import { instructSummariser, logReply, notesAfterSummary } from '../../compression/notes/hooks.ts';
import { offerAtTurnEnd } from '../../compression/size-notices.ts';
import { handle as summariseSession } from '../../compression/summaries/session-end.ts';
import { openRuntime, type Runtime } from '../../config/runtime.ts';
import type { Decision } from '../../core/decisions.ts';
import type { LifecycleEvent } from '../../core/events.ts';
import { handle as giveCriticalMemories } from '../../memory/on/session-start.ts';
import { gatherContributions, type Handlers } from '../../pipeline/contributions.ts';
import { withDeadline } from '../../pipeline/deadline.ts';
import { onLifecycle } from '../../pipeline/on-lifecycle.ts';
import { takeUnfinishedEnd } from '../../pipeline/unfinished-ends.ts';
import { despiteFaults } from '../../store/faults.ts';
import { withReader } from './with-reader.ts';

type EventsByKind = { [Event in LifecycleEvent as Event['kind']]: Event };

/** An event's handlers share one allowance of characters, and are served in this order. A key names its handler in a fault. */
const HANDLERS: { [Kind in keyof EventsByKind]: Handlers<EventsByKind[Kind]> } = {
  'session-start': {
    'analytics/savings/on/session-start': recordTreated,
    'compression/notes': notesAfterSummary,
    'memory/on/session-start': giveCriticalMemories,
  },
  compact: { 'compression/notes': instructSummariser },
  'turn-end': {
    'analytics/budget/on/turn-end': warnOfCost,
    'compression/notes': logReply,
    'compression/size-notices': offerAtTurnEnd,
  },
  'session-end': {
    'analytics/usage/on/session-end': keepUsage,
    'compression/summaries/session-end': summariseSession,
  },
};

function dispatch<Kind extends keyof EventsByKind>(kind: Kind, event: EventsByKind[Kind], runtime: Runtime): Decision {
  return onLifecycle(event, withReader(runtime, event.origin.host), HANDLERS[kind]);
}

/** Does what the host cut short when an earlier session ended, in at most half of this hook's time. */
function finishEarlierEnd({ can }: LifecycleEvent, { home, env, now, settings }: Runtime): void {
  const origin = takeUnfinishedEnd(home, now());
  if (!origin) return;
  const runtime = withReader(openRuntime(origin.cwd, env), origin.host);
  const end = { kind: 'session-end', origin, can } as const;
  withDeadline(Math.ceil(settings.hookDeadlineMs / 2), () =>
    gatherContributions(end, runtime, HANDLERS['session-end']),
  );
}

export function lifecycleStage(event: LifecycleEvent, runtime: Runtime): Decision {
  if (event.kind === 'session-start')
    despiteFaults(runtime.home, 'session-end', () => finishEarlierEnd(event, runtime));
  return dispatch(event.kind, event, runtime);
}
