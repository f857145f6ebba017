import type { InstructionKind } from '../../rules/instructions.ts';
import { stemOf } from '../../search/stem.ts';
import { termsOf } from '../../search/terms.ts';
import type { Part } from './message-parts.ts';

const SHORT_MESSAGE_CHARS = 200;
const LATEST_MESSAGES = 2;
/** A hold is most often lifted at once, and in words that no list could name. */
const MESSAGES_AFTER_HOLD = 2;
const MAX_ON_SAME_SUBJECT = 3;
/** No budget holds more parts than this, and each one that is tried is compared with all the later ones. */
const MAX_TRIED_PARTS = 600;
const MARKER_CHARS = 6;

const has = ({ sentences }: Part, kind: InstructionKind): boolean => sentences.some((one) => one.kind === kind);
const costOf = ({ text, message }: Part): number => text.length + (message.note?.length ?? 0) + MARKER_CHARS;

function isAtEdge(parts: readonly Part[], at: number): boolean {
  const message = parts[at]?.message;
  return parts[at - 2]?.message !== message || parts[at + 2]?.message !== message;
}

/** The indexes of the parts, most needed first, and newest first among equals. Wording decides nothing else. */
function byNeed(parts: readonly Part[], isPinned: (part: Part) => boolean): number[] {
  const latest = parts.at(-1)?.message.number ?? 0;
  const keyOf = ({ text, message }: Part): string => `${message.note} ${text}`;
  const lastTyped = new Map(parts.map((part, at) => [keyOf(part), at]));
  const ranks = parts.map((part, at) => {
    const { source, number, text } = part.message;
    const isEdge = isAtEdge(parts, at);
    const tests = [
      source === 'goal' || isPinned(part),
      has(part, 'firmRule'),
      has(part, 'rule') || has(part, 'hold') || has(part, 'withdrawal') || source === 'refusal',
      isEdge && (number === 1 || number > latest - LATEST_MESSAGES),
      source === 'answer' || (isEdge && has(part, 'preference')),
      text.length <= SHORT_MESSAGE_CHARS,
      part.text === text,
      isEdge || number === 1 || has(part, 'preference'),
      true,
    ];
    return { at, rank: lastTyped.get(keyOf(part)) === at ? tests.indexOf(true) : tests.length };
  });
  return ranks.sort((a, b) => a.rank - b.rank || b.at - a.at).map(({ at }) => at);
}

function wordStems(text: string): string[] {
  return termsOf(text).flatMap(({ words }) => (words.length === 1 ? words.map(stemOf) : []));
}

/** Makes the test for which later parts may have ended or changed a part. */
function laterChanges(parts: readonly Part[]): (at: number) => number[] {
  const stems = parts.map(({ text }) => new Set(wordStems(text)));
  const lastTyped = new Map(parts.map(({ text }, at) => [text, at]));
  return (at) => {
    const part = parts[at];
    if (!part) return [];
    const { number } = part.message;
    const isHold = has(part, 'hold');
    const rules = part.sentences.filter(({ kind }) => kind === 'firmRule' || kind === 'rule');
    const subjects = (rules.length > 0 ? rules : [part]).map(({ text }) => wordStems(text));
    const [changes, sameSubject]: [number[], number[]] = [[], []];
    for (const [later, other] of parts.entries()) {
      if (later <= at) continue;
      const isNext = (isHold || number === 1) && other.message.number <= number + MESSAGES_AFTER_HOLD;
      const isLift = has(other, 'withdrawal') || (isHold && has(other, 'goAhead'));
      const shares = (words: string[]): boolean =>
        words.filter((word) => stems[later]?.has(word)).length >= Math.max(1, (words.length - 1) / 2);
      if ((isNext && isAtEdge(parts, later)) || (isLift && lastTyped.get(other.text) === later)) changes.push(later);
      else if (other.message !== part.message && subjects.some(shares)) sameSubject.push(later);
    }
    return [...changes, ...sameSubject.slice(0, 1), ...sameSubject.slice(1 - MAX_ON_SAME_SUBJECT)];
  };
}

/**
 * The parts that fit the room, in order. A part is taken only together with whatever may have withdrawn it, since
 * losing an instruction is safer than reviving one.
 */
export function chooseParts(parts: readonly Part[], roomChars: number, isPinned: (part: Part) => boolean): Part[] {
  const cost = (some: readonly (Part | undefined)[]): number =>
    some.reduce((chars, part) => chars + (part ? costOf(part) : 0), 0);
  if (cost(parts) <= roomChars) return [...parts];
  const changesTo = laterChanges(parts);
  const chosen = new Set<number>();
  let room = roomChars;
  for (const at of byNeed(parts, isPinned).slice(0, MAX_TRIED_PARTS)) {
    if (!chosen.has(at) && cost([parts[at]]) > room) continue;
    const added = [...new Set([at, ...changesTo(at)])].filter((each) => !chosen.has(each));
    const chars = cost(added.map((each) => parts[each]));
    if (chars > room) continue;
    for (const each of added) chosen.add(each);
    room -= chars;
  }
  return parts.filter((_part, at) => chosen.has(at));
}
