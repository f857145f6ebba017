import type { Runtime } from '../../config/runtime.ts';
import type { FeatureHandler, SessionStartEvent } from '../../core/events.ts';
import { counted } from '../../core/figures.ts';
import { addedNotice, signed } from '../../core/notices.ts';
import { bundleOf } from '../bundle.ts';
import { beginHistory } from '../earlier-work.ts';
import { injectedKeys, noteInjected, openNewContext } from '../injected.ts';
import { injectionKeyOf, memoryItems } from '../items.ts';

/** Gives a context the critical memories it lacks. A resumed one still holds what it was given, on most hosts. */
export const handle: FeatureHandler<SessionStartEvent, Runtime> = ({ origin, source, can }, runtime, roomChars) => {
  const { home, settings } = runtime;
  if (source !== 'resume') openNewContext(home, origin.session);
  if (source === 'resume' || source === 'compact') beginHistory(home, origin.session);
  if (settings['grounding.mode'] === 'off') return undefined;
  const given = can.dropsStartContext ? new Set<string>() : injectedKeys(home, origin.session);
  const critical = memoryItems(runtime)
    .filter((item) => item.priority === 'critical' && !given.has(injectionKeyOf(item)))
    .sort((a, b) => b.updatedAt - a.updatedAt)
    .map((item) => ({ item, offset: 0 }));
  const budget = { chars: roomChars, tokens: settings['context.maxTokens'] };
  const { text, included, leftOut } = bundleOf(critical, budget, roomChars, settings);
  const keys = included.map(({ item }) => injectionKeyOf(item));
  noteInjected(home, origin.session, keys);
  const isTold = settings.showActivity && source !== 'compact';
  const unsaid = counted(leftOut.length, 'critical memory', 'critical memories');
  const notice =
    leftOut.length > 0
      ? signed(`There was no room for ${unsaid}. Shorten them, or save some with -p normal.`)
      : addedNotice(isTold ? included.map(({ item }) => `memory ${item.name}`) : []);
  return { op: 'memory', text, notice };
};
