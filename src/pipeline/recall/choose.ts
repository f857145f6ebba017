import type { ArtifactSource } from '../../artifacts/source.ts';
import { isFailureLine } from '../../reduce/failure-line.ts';
import { matcherOf } from '../../search/matcher.ts';
import { type Passages, passagesOf } from '../../search/passages.ts';
import { type RankedPassage, rankPassages, termsIn } from '../../search/rank-passages.ts';
import type { Term } from '../../search/terms.ts';
import { hasFailed } from './candidates.ts';
import type { FollowUp } from './follow-up.ts';

type Passage = RankedPassage<ArtifactSource>;

/** An artifact that answers a follow-up. */
export interface Recalled {
  source: ArtifactSource;
  score: number;
  /** The passages to quote, best first. */
  passages: number[];
}

/** What saying "the error" or "that grep" is worth, on the scale of a line's score. */
const REFERENCE_SCORE = 5;
/** How much of a question's weight a line must have when nothing but the match makes it a follow-up. */
const MIN_COVERAGE = { withName: 0.3, plain: 0.7 };
const MIN_NAME_CHARS = 3;
const MIN_SHARE_OF_BEST = 0.85;
const OPENING_PASSAGES = 8;
const MAX_ERROR_LINES = 10;

const isWord = ({ words }: Term): boolean => words.length === 1;

function holds(title: string, term: Term): boolean {
  return matcherOf(term)(passagesOf([title])).size > 0;
}

function isCloseMatch(best: Passage, terms: readonly Term[], fullScore: number): boolean {
  const held = termsIn(best, terms);
  const hasName = held.some(({ kind, words }) => kind === 'name' && words.join('').length >= MIN_NAME_CHARS);
  if (hasName) return best.score >= fullScore * MIN_COVERAGE.withName;
  return held.filter(isWord).length > 1 && best.score >= fullScore * MIN_COVERAGE.plain;
}

function failurePassages({ text, starts }: Passages): number[] {
  const found: number[] = [];
  for (let at = 0; at < starts.length && found.length < MAX_ERROR_LINES; at++) {
    if (isFailureLine(text.slice(starts[at], starts[at + 1]).trimEnd())) found.push(at);
  }
  return found;
}

/** A key line is stored clipped, with its blanks folded. */
function passageOfKeyLine(keyLine: string, { text, starts }: Passages): number[] {
  const escaped = keyLine.replace(/…$/, '').replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
  const index = text.search(new RegExp(escaped.replaceAll(' ', '\\s+')));
  return index < 0 ? [] : [starts.findLastIndex((start) => start <= index)];
}

/** An artifact's summary, then its error lines if they were asked for, or else its first lines. */
function keyPassages(source: ArtifactSource, wantsFailure: boolean): number[] {
  const summary = source.info.summary.flatMap((line) => passageOfKeyLine(line, source.passages));
  const errors = wantsFailure ? failurePassages(source.passages) : [];
  const found = [...summary, ...errors];
  return found.length > 0 ? found : source.passages.starts.slice(0, OPENING_PASSAGES).map((_start, at) => at);
}

function byLines(sources: readonly ArtifactSource[], { terms, refersBack, wantsFailure }: FollowUp): Recalled[] {
  const { passages, missing, fullScore } = rankPassages(sources, terms);
  const [best] = passages;
  if (!best) return [];
  const unknown = missing.filter((term) => isWord(term) && !holds(best.source.title, term));
  const isMostlyKnown = unknown.length * 2 <= terms.filter(isWord).length;
  if (!(refersBack && isMostlyKnown) && !isCloseMatch(best, terms, fullScore)) return [];
  const leaders = passages.filter(({ score }) => score >= best.score * MIN_SHARE_OF_BEST);
  const failed = leaders.filter(({ source }) => wantsFailure && hasFailed(source.info));
  return [...new Set((failed.length > 0 ? failed : leaders).map(({ source }) => source))].map((source) => {
    const own = passages.filter((passage) => passage.source === source);
    const matching = own.map(({ at }) => at);
    const key = refersBack ? keyPassages(source, wantsFailure) : [];
    const score = (own[0]?.score ?? 0) + (refersBack ? REFERENCE_SCORE : 0);
    return { source, score, passages: [...matching.slice(0, 3), ...key, ...matching.slice(3)] };
  });
}

/** Which of the sources, newest first, answer a follow-up, and with which lines. */
export function chooseRecalled(sources: readonly ArtifactSource[], followUp: FollowUp): Recalled[] {
  const { terms, refersBack, wantsFailure } = followUp;
  // "What did that grep find" means the latest artifact whose command has all the prompt's words.
  const named = sources.filter(({ title }) => refersBack && terms.filter(isWord).every((term) => holds(title, term)));
  const source = named.find(({ info }) => wantsFailure && hasFailed(info)) ?? named[0];
  if (!source) return byLines(sources, followUp);
  return [{ source, score: REFERENCE_SCORE, passages: keyPassages(source, wantsFailure) }];
}
