import type { Runtime } from '../../config/runtime.ts';
import { type Budget, remainderOf } from '../../core/context-budget.ts';
import type { Contribution, FeatureHandler, PromptEvent } from '../../core/events.ts';
import { addedNotice, signed } from '../../core/notices.ts';
import { type Injection, recallFor } from '../../pipeline/recall/recall.ts';
import type { SessionRuntime } from '../../sessions/reader.ts';
import { bundleOf } from '../bundle.ts';
import { earlierWork } from '../earlier-work.ts';
import { injectedKeys, noteInjected } from '../injected.ts';
import { injectionKeyOf, memoryItem, savedItems } from '../items.ts';
import { rankItems, type Strictness } from '../rank-items.ts';
import { saveMemory } from '../save-memory.ts';
import type { Memory } from '../store.ts';

const REQUEST = /^\s*(?:please,? )?remember(?: that\b|:)[\s:,]*/i;
/** A longer prompt goes on to other things. */
const MAX_FACT_CHARS = 2000;

/** Saves the first paragraph of a prompt that starts with "remember that". "Remember that bug?" is no such request. */
function saveIfAsked(runtime: Runtime, prompt: string): Memory | undefined {
  if (!REQUEST.test(prompt)) return undefined;
  const [paragraph = ''] = prompt.replace(REQUEST, '').split(/\r?\n\s*\n/, 1);
  if (paragraph.length > MAX_FACT_CHARS || /[?？](?:\s|$)/.test(paragraph)) return undefined;
  const content = paragraph.trim();
  return /[\p{L}\p{N}]/u.test(content) ? saveMemory(runtime, { content }).memory : undefined;
}

/** Nobody asked for these, and each is paid for in every later request. */
const MAX_ITEMS = 4;
const MAX_ITEM_CHARS = 2000;

function savedFor(
  event: PromptEvent,
  runtime: SessionRuntime,
  strictness: Strictness,
  budget: Budget,
  given: ReadonlySet<string>,
): Injection {
  const offered = savedItems(runtime).filter(({ priority }) => priority !== 'archive');
  const ranked = [
    ...earlierWork(runtime, event.origin, event.text),
    ...rankItems(runtime, event.text, offered, strictness),
  ]
    .slice(0, MAX_ITEMS)
    .filter(({ item }) => !given.has(injectionKeyOf(item)));
  const { text, included, leftOut } = bundleOf(ranked, budget, MAX_ITEM_CHARS, runtime.settings);
  const named = text ? leftOut.filter(({ priority }) => priority === 'critical') : [];
  const items = included.map(({ item }) => item);
  const sources = items.map(({ kind, name }) => `${kind} ${name}`);
  return { text, keys: [...items, ...named].map(injectionKeyOf), sources };
}

/** Recalled output comes first, as the user asked for it. Saved items get what is left of the one budget. */
export const handle: FeatureHandler<PromptEvent, SessionRuntime> = (event, runtime, roomChars): Contribution[] => {
  const { home, settings } = runtime;
  const { session } = event.origin;
  const saved = settings.autoSaveMemories ? saveIfAsked(runtime, event.text) : undefined;
  if (saved) {
    noteInjected(home, session, [injectionKeyOf(memoryItem(saved))]);
    return [{ op: 'memory', notice: signed(`Saved this as memory ${saved.key}.`) }];
  }
  const mode = settings['grounding.mode'];
  if (mode === 'off') return [];
  const given = injectedKeys(home, session);
  const budget = { chars: roomChars, tokens: settings['context.maxTokens'] };
  const recalled = settings.enablePromptRecall ? recallFor(event, runtime, budget, given) : undefined;
  const items = savedFor(event, runtime, mode, recalled ? remainderOf(budget, `${recalled.text}\n\n`) : budget, given);
  noteInjected(home, session, [...(recalled?.keys ?? []), ...items.keys]);
  // One line tells of both.
  const notice = settings.showActivity ? addedNotice([...(recalled?.sources ?? []), ...items.sources]) : undefined;
  return [
    { op: 'recall', text: recalled?.text },
    { op: 'memory', text: items.text, notice },
  ];
};
