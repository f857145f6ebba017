import { total } from '../../core/lists.ts';
import { type InstructionKind, isLastingRule } from '../../rules/instructions.ts';
import { stemOf } from '../../search/stem.ts';
import { termsOf } from '../../search/terms.ts';
import type { Part, Sentence } from './message-parts.ts';

const SHORT_MESSAGE_CHARS = 200;
const LATEST_MESSAGES = 2;
/** A hold is most often lifted at once, and in words that no list could name. */
const MESSAGES_AFTER_HOLD = 2;
/** Each part that is tried is compared with all the later ones, so the search for one that fits has an end. */
const MAX_MISSES = 200;
const MARKER_CHARS = 6;

const has = ({ sentences }: Part, kind: InstructionKind): boolean => sentences.some((one) => one.kind === kind);
const costOf = ({ text, message }: Part): number => text.length + (message.note?.length ?? 0) + MARKER_CHARS;

function isAtEdge(parts: readonly Part[], at: number): boolean {
  const message = parts[at]?.message;
  return parts[at - 2]?.message !== message || parts[at + 2]?.message !== message;
}

/** The parts, most needed first, and newest first among equals. Wording decides nothing else. */
function byNeed(parts: readonly Part[], pinned: ReadonlySet<Part>): Part[] {
  const latest = parts.at(-1)?.message.number ?? 0;
  const keyOf = ({ text, message }: Part): string => `${message.note} ${text}`;
  const lastTyped = new Map(parts.map((part, at) => [keyOf(part), at]));
  const ranks = parts.map((part, at) => {
    const { source, number, text } = part.message;
    const isEdge = isAtEdge(parts, at);
    const tests = [
      source === 'goal' || pinned.has(part),
      has(part, 'firmRule'),
      has(part, 'rule') || has(part, 'hold') || has(part, 'withdrawal') || source === 'refusal',
      isEdge && (number === 1 || number > latest - LATEST_MESSAGES),
      source === 'answer' || (isEdge && has(part, 'preference')),
      text.length <= SHORT_MESSAGE_CHARS,
      part.text === text,
      isEdge || number === 1 || has(part, 'preference'),
      true,
    ];
    return { part, at, rank: lastTyped.get(keyOf(part)) === at ? tests.indexOf(true) : tests.length };
  });
  return ranks.sort((a, b) => a.rank - b.rank || b.at - a.at).map(({ part }) => part);
}

const stemCache = new WeakMap<Part | Sentence, Set<string>>();

function wordStems(piece: Part | Sentence): Set<string> {
  const stems =
    stemCache.get(piece) ??
    new Set(termsOf(piece.text).flatMap(({ words }) => (words.length === 1 ? words.map(stemOf) : [])));
  stemCache.set(piece, stems);
  return stems;
}

/** The first and the last two of the later messages' parts that hold about half of a part's words, or of one of its rules'. */
function onSameSubject(part: Part, later: readonly Part[]): Part[] {
  const rules = part.sentences.filter(({ kind }) => isLastingRule(kind));
  const subjects = (rules.length > 0 ? rules : [part]).map((piece) => [...wordStems(piece)]);
  const found = later.filter((other) => {
    const stems = wordStems(other);
    const isShared = (words: string[]): boolean =>
      words.filter((word) => stems.has(word)).length >= Math.max(1, (words.length - 1) / 2);
    return other.message !== part.message && subjects.some(isShared);
  });
  return [...found.slice(0, 1), ...found.slice(-2)];
}

/** The later parts that may have ended or changed a part. Of a lift that was typed again, the last is enough. */
function laterChanges(part: Part, parts: readonly Part[]): Part[] {
  const { number } = part.message;
  const later = parts.slice(parts.indexOf(part) + 1);
  const isHold = has(part, 'hold');
  const next =
    isHold || number === 1 ? later.filter(({ message }) => message.number <= number + MESSAGES_AFTER_HOLD) : [];
  const lifts = later.filter((other) => has(other, 'withdrawal') || (isHold && has(other, 'goAhead')));
  return [
    ...next.filter((_other, at) => isAtEdge(next, at)),
    ...new Map(lifts.map((lift) => [lift.text, lift])).values(),
    ...onSameSubject(part, later),
  ];
}

/**
 * The parts that fit the room, in order. A part is taken only together with whatever may have withdrawn it, since
 * losing an instruction is safer than reviving one.
 */
export function chooseParts(parts: readonly Part[], roomChars: number, pinned: ReadonlySet<Part>): Part[] {
  if (total(parts, costOf) <= roomChars) return [...parts];
  const chosen = new Set<Part>();
  let [room, misses] = [roomChars, 0];
  for (const part of byNeed(parts, pinned)) {
    if (!chosen.has(part) && costOf(part) > room) continue;
    const group = new Set([part]);
    let chars = 0;
    // A set's loop also visits what is added on the way, so a hold that comes along brings its own go-ahead.
    for (const each of group) {
      if (!chosen.has(each)) chars += costOf(each);
      if (chars > room) break;
      if (each === part || (!chosen.has(each) && has(each, 'hold')))
        for (const change of laterChanges(each, parts)) group.add(change);
    }
    if (chars > room && ++misses === MAX_MISSES) break;
    if (chars > room) continue;
    for (const each of group) chosen.add(each);
    room -= chars;
  }
  return parts.filter((part) => chosen.has(part));
}
