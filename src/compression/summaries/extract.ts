import { basename, dirname } from 'node:path';
import { clipped } from '../../core/lines.ts';
import { groupedBy } from '../../core/lists.ts';
import { estimateTokens } from '../../core/token-estimate.ts';
import { instructionKind } from '../../rules/instructions.ts';
import type { Message } from '../../sessions/message.ts';
import { sentencesOf } from '../notes/prose.ts';
import { type UserMessage, userMessages } from '../notes/user-messages.ts';
import { filesOf, openTasks, runsOf, sequelOf, type ToolUse, toolUsesOf } from '../tool-uses.ts';

const HEADINGS = ['Requests and decisions', 'Errors and fixes', 'Files', 'Commits', 'Open work'] as const;
const HEADINGS_TOKENS = 20;
/** A row's bullet and line break. */
const ROW_TOKENS = 2;
const MAX_ROW_CHARS = 280;
/** The first sentences of a message are taken together until they come to this. */
const OPENING_CHARS = 80;
/** Wording that marks a decision, a cause, an error or open work. */
const TELLING =
  /\b(?:decided|decision|chose|agreed|settled on|opted|(?:go|going|went) with|(?:we|I)(?:['’]ll| will) (?:use|keep)|let['’]s use|switch(?:ed|ing) to|root cause|caused by|the (?:\w+ )?(?:cause|problem|issue|bug|fix) (?:is|was)|turn(?:s|ed) out|(?:fixed|resolved|solved) (?:\w+ )?(?:by|with|in)|fail(?:s|ed)? (?:because|with)|TODO|still (?:needs?|open|missing|fail\w*)|not yet|next steps?|blocked (?:on|by))\b|(?:error|exception):/i;
const PUBLISHED =
  /^\[[^\s\]]+ (?:\(root-commit\) )?[0-9a-f]{7,12}\] .+|^https:\/\/\S+\/(?:pull|merge_requests)\/\d+$/gm;

/** Masks secrets. Text passes through it before it is cut, as half a secret would no longer be recognised. */
export type Mask = (text: string) => string;

interface ExtractLimits {
  maxTokens: number;
  /** How many of the latest messages to keep as they were, and the most of the summary that they may take. */
  keep: number;
  keepShare: number;
}

interface Row {
  heading: (typeof HEADINGS)[number];
  /** Its place in the session. */
  position: number;
  text: string;
}

/** An unbroken run of the latest messages, so that nothing in the summary is later than they are. */
function latestMessages(messages: readonly Message[], limits: ExtractLimits, mask: Mask): Map<number, string> {
  const kept: [number, string][] = [];
  let room = limits.maxTokens * limits.keepShare;
  for (const [position, { role, text, isSummary }] of [...messages.entries()].reverse()) {
    if (text === '' || isSummary) continue;
    const shown = `${role === 'user' ? 'User' : 'Agent'}: ${mask(text)}`;
    room -= estimateTokens(shown) + 1;
    if (room < 0 || kept.length === limits.keep) break;
    kept.unshift([position, shown]);
  }
  return new Map(kept);
}

/** A message's opening, and then each later sentence. */
function spokenRows(speaker: string, position: number, text: string, note?: string): Row[] {
  const [first = text, ...rest] = sentencesOf(text);
  let opening = first;
  while (opening.length < OPENING_CHARS && rest.length > 0) opening += ` ${rest.shift()}`;
  return [note ? `${opening} (${note})` : opening, ...rest].map((sentence, at, all) => ({
    heading: 'Requests and decisions',
    position: position + at / all.length,
    text: `${speaker}: ${clipped(sentence, MAX_ROW_CHARS)}`,
  }));
}

function dialogueLists(messages: readonly Message[], said: readonly UserMessage[], mask: Mask): Row[][] {
  const typed = said.map(({ row, text, note }) => spokenRows('User', row, text, note)).reverse();
  const replies = [...messages.entries()]
    // The host's own summary repeats the messages before it, so it counts only where those are gone.
    .filter(([at, { role, text, isSummary }]) => text !== '' && (isSummary ? at === 0 : role === 'assistant'))
    .map(([at, { text, calls }]) => ({
      rows: spokenRows('Agent', at, mask(text)),
      isClosing: calls.length === 0 && messages[at + 1]?.role !== 'assistant',
    }))
    .reverse();
  const openings = typed.flatMap((rows) => rows.slice(0, 1));
  return [
    // Requests have two turns: from the start of the session, and from its end.
    openings.toReversed(),
    openings,
    typed.flat().filter(({ text }) => instructionKind(text.slice('User: '.length)) || TELLING.test(text)),
    replies.flatMap(({ rows }) => rows).filter(({ text }) => TELLING.test(text)),
    replies.flatMap(({ rows, isClosing }) => (isClosing ? rows.slice(0, 1) : [])),
  ];
}

function workLists(uses: readonly ToolUse[], mask: Mask): Row[][] {
  const short = (text: string, chars: number = MAX_ROW_CHARS): string => clipped(mask(text), chars);
  const quoted = (label: string): string => `\`${short(label, 70)}\``;
  const changed = filesOf(uses, 'edit');
  const folders = groupedBy((changed.size > 0 ? changed : filesOf(uses, 'read')).keys(), dirname);
  const published = uses.filter(({ command = '' }) => /\b(?:commit|[pm]r create)\b/.test(command));
  return [
    [...folders].map(([folder, paths]) => {
      const text = `${changed.size > 0 ? 'Changed' : 'Read'} in ${folder}: ${paths.map((path) => basename(path)).join(', ')}`;
      return { heading: 'Files', position: 0, text: short(text) };
    }),
    runsOf(uses)
      .failures.map((failure): Row => {
        const text = `${quoted(failure.label)} failed: ${short(failure.reason ?? '', 160)} → ${sequelOf(failure, quoted)}`;
        return { heading: 'Errors and fixes', position: failure.use.position, text };
      })
      .reverse(),
    published
      .flatMap(({ position, result }) =>
        (result.text.match(PUBLISHED) ?? []).map((text): Row => ({ heading: 'Commits', position, text: short(text) })),
      )
      .reverse(),
    openTasks(uses).map((task) => ({ heading: 'Open work', position: 0, text: short(task) })),
  ];
}

/** Takes a row from each list in turn, so that no kind of fact crowds out another. */
function inTurn(lists: readonly Row[][], maxTokens: number): Row[] {
  const chosen = new Map<string, Row>();
  let room = maxTokens;
  for (let at = 0; lists.some((rows) => at < rows.length); at++)
    for (const row of lists.flatMap((rows) => rows[at] ?? [])) {
      const cost = estimateTokens(row.text) + ROW_TOKENS;
      if (cost > room || chosen.has(row.text)) continue;
      chosen.set(row.text, row);
      room -= cost;
    }
  return [...chosen.values()].sort((a, b) => a.position - b.position);
}

/** Summarises a conversation in its own words. The same messages always give the same text. */
export function extract(messages: readonly Message[], limits: ExtractLimits, mask: Mask): string {
  const latest = latestMessages(messages, limits, mask);
  const ending = latest.size > 0 ? [`Latest messages:\n${[...latest.values()].join('\n')}`] : [];
  const spoken = dialogueLists(messages, userMessages(messages, mask), mask).map((rows) =>
    rows.filter(({ position }) => !latest.has(Math.floor(position))),
  );
  const room = limits.maxTokens - estimateTokens(ending.join('')) - HEADINGS_TOKENS;
  const chosen = groupedBy(
    inTurn([...spoken, ...workLists(toolUsesOf(messages), mask)], room),
    ({ heading }) => heading,
  );
  const parts = HEADINGS.flatMap((heading) => {
    const rows = chosen.get(heading)?.map(({ text }) => `- ${text}`);
    return rows ? `${heading}:\n${rows.join('\n')}` : [];
  });
  return [...parts, ...ending].join('\n\n');
}
