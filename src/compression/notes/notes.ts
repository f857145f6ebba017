import { type WaysBack, wayBack } from '../../artifacts/way-back.ts';
import { clipped } from '../../core/lines.ts';
import { paragraphs } from '../../core/markdown.ts';
import { instructionKind } from '../../rules/instructions.ts';
import { despiteFaults } from '../../store/faults.ts';
import { asList } from '../checkpoint/document.ts';
import { obligationsOf } from '../checkpoint/guard.ts';
import { plainly, quotationsIn } from '../checkpoint/item-match.ts';
import type { Situation } from '../situation.ts';
import { sentencesOf } from './prose.ts';
import { NOTES_CHARS, quoteAgent, quoteUser } from './quotes.ts';
import { type StoredHistory, storeHistory } from './store-history.ts';
import { workIndex } from './work-index.ts';

/** The most of the room that any part but the user's words may take. */
const PART_SHARE = 0.3;
const AGENT_CHARS = 14_000;
const OPENING_CHARS = 160;

interface NotesRequest {
  can: WaysBack;
  /** The host's limit, where it has one. */
  roomChars?: number;
  /** They begin a new session, which has no summary. */
  isFreshStart?: boolean;
}

function wayBackTo({ id, calls, isPartial }: StoredHistory, can: WaysBack, home: string): string {
  const { fetchTool, cliCommand } = can;
  const several = fetchTool
    ? `${fetchTool}, with id "A,B", or with query and what was run`
    : cliCommand && `${cliCommand} show A,B or ${cliCommand} show --run 'what was run'`;
  const how = several || wayBack('ID', can, home);
  const conversation = `${id} holds the whole conversation${calls.size > 0 ? ', with the id of each call' : ''}.`;
  if (calls.size === 0) return `${conversation} To read it: ${wayBack(id, can, home)}`;
  return `${isPartial ? `The last ${calls.size} calls' results are` : "Every earlier call's result is"} stored, with its long input. To get some back: ${how}. ${conversation}`;
}

/** What the session was about, unless it reads as an instruction, which one of the missing messages may have ended. */
function openingOf({ said: [first] }: Situation): string | false {
  const [sentence] = sentencesOf(first?.text ?? '');
  return (
    sentence !== undefined &&
    instructionKind(sentence) === undefined &&
    `It began with this, which may no longer hold: ${JSON.stringify(clipped(sentence, OPENING_CHARS))}`
  );
}

/** Stores what the context is about to lose, and gives what must stay: the user's words, the open questions, an index. */
export function takeNotes(situation: Situation, { can, roomChars, isFreshStart }: NotesRequest): string {
  const { runtime, origin, messages, said, list, written, typedSince, mask } = situation;
  const { home, settings } = runtime;
  if (said.length + situation.uses.length === 0) return '';
  const room = Math.min(roomChars ?? NOTES_CHARS, NOTES_CHARS);
  const ifShort = (text: string | false): string => (text && text.length <= PART_SHARE * room ? text : '');
  const listed = (lead: string, items: readonly string[]): string | false =>
    items.length > 0 && `${lead}\n${asList(items)}`;
  const stored = despiteFaults(home, 'notes', () => storeHistory(situation, settings.hookDeadlineMs / 2));
  const lead = [
    isFreshStart
      ? '[spillway: this session carries on from an earlier one, of which you have only these notes. Files on disk beat them.]'
      : '[spillway: notes, kept word for word through the compaction]',
    stored && wayBackTo(stored, can, home),
    written && `A fuller checkpoint: ${written.path}`,
  ];
  const head = lead.filter(Boolean).join('\n');
  const { rules, open } = obligationsOf(written?.sections);
  const typed = said.map(({ text }) => plainly(text)).join('');
  const untyped = rules.filter((rule) => !typed.includes(plainly(quotationsIn(rule)[0] ?? rule)));
  const noted = ifShort(listed("Rules noted earlier. The user's words override them:", untyped));
  const questions = ifShort(paragraphs(list, listed('Open when last noted, unless settled since:', open)));
  const index = workIndex(situation, stored, PART_SHARE * room);
  const left = room - paragraphs(head, openingOf(situation), noted, questions, index).length;
  const words = quoteUser(said, left, origin.agent ? 'Your instructions' : undefined);
  return paragraphs(
    head,
    words.messages.length < said.length && openingOf(situation),
    words.messages.length >= typedSince.length && noted,
    words.text,
    isFreshStart && quoteAgent(messages, said, AGENT_CHARS, mask),
    questions,
    index,
  );
}
