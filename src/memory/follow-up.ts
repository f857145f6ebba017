import { stemOf } from '../search/stem.ts';
import { type Term, termsOf } from '../search/terms.ts';

/** A prompt that may be asking about an earlier output. */
export interface FollowUp {
  /** Whether it says so, as in "show the error". If not, only a close match can tell. */
  refersBack: boolean;
  wantsFailure: boolean;
  /** What it is about, beyond the words of asking. */
  terms: Term[];
}

/** A longer prompt is a task or a paste. */
const MAX_FOLLOW_UP_CHARS = 400;

// Lists, because patterns with this many branches take longer to compile than the rest of the hook takes to run.
const list = (words: string): string[] => words.split(' ');
const REQUESTS = list('show print paste repeat recall remind list tell give quote see');
const QUESTIONS = list('what which where why who how did was were');
const LEAD_INS = list('please can could would you let me now and just so ok okay');
const TASKS = list('add write make fix change create implement refactor update remove rename run rerun');
const ADVICE = [
  'how do',
  'how can',
  'how should',
  'how would',
  'how to',
  'should i',
  'should we',
  'best way',
  'what if',
];
const POINTERS = list('the that those any which what many last previous earlier full its show print repeat');
const OUTPUTS = list(
  'error failure output log result warning trace traceback stacktrace exception diff matches listing response',
);
/** "The error handler" is code, not output. */
const CODE_NOUNS = list('handler handling page class boundary type component format level directory folder');
const REPORTING = list('find say print return show report output give list match pass fail');
const PAST = list('failed failing broke crashed earlier');
const PAST_PHRASES = ['went wrong', 'that command', 'last command', 'last run', 'that run', 'previous command'];
const FAILURES = list('error fail broke crash wrong exception trace stacktrace panic');
const FILLERS = list('went stack message line detail latest exact whole command run call tool ago back');
/** How far before "error" a word such as "the" may stand: "the last type error". */
const POINTER_REACH = 4;

function asks(sentences: readonly string[][], text: string): boolean {
  const openers = sentences.map((words) => words.find((word) => !LEAD_INS.includes(word)) ?? '');
  if (TASKS.includes(openers[0] ?? '')) return false;
  return (
    text.includes('?') ||
    text.includes('？') ||
    openers.some((word) => REQUESTS.includes(word) || QUESTIONS.includes(word))
  );
}

function namesOutput(words: readonly string[]): boolean {
  return words.some(
    (word, at) =>
      (OUTPUTS.includes(word) || OUTPUTS.includes(word.replace(/s$/, ''))) &&
      !CODE_NOUNS.includes(words[at + 1] ?? '') &&
      words.slice(Math.max(at - POINTER_REACH, 0), at).some((before) => POINTERS.includes(before)),
  );
}

function looksBack(words: readonly string[]): boolean {
  const afterDid = words.includes('did') ? words.slice(words.indexOf('did')) : [];
  return (
    namesOutput(words) || words.some((word) => PAST.includes(word)) || afterDid.some((word) => REPORTING.includes(word))
  );
}

/** Leaves the words that say what is asked about: `grep`, of "what did that grep find". */
function subjectTerms(prompt: string): Term[] {
  const asking = [REQUESTS, POINTERS, OUTPUTS, REPORTING, PAST, FAILURES, FILLERS].flat();
  const isAsking = (word: string): boolean =>
    asking.some((each) => each[0] === word[0] && stemOf(each) === stemOf(word));
  return termsOf(prompt).filter(({ kind, words }) => kind === 'name' || !words.some(isAsking));
}

export function followUpIn(prompt: string): FollowUp | undefined {
  if (prompt.length > MAX_FOLLOW_UP_CHARS) return undefined;
  const text = prompt.toLowerCase();
  const sentences = text.split(/[.,!?;]\s/).map((sentence) => sentence.match(/[\w-]+/g) ?? []);
  const words = sentences.flat();
  const says = (phrase: string): boolean => ` ${words.join(' ')} `.includes(` ${phrase} `);
  if (!asks(sentences, text) || ADVICE.some(says)) return undefined;
  if (!looksBack(words) && !PAST_PHRASES.some(says))
    return { refersBack: false, wantsFailure: false, terms: termsOf(prompt) };
  const wantsFailure = words.some((word) => FAILURES.some((failure) => word.startsWith(failure)));
  return { refersBack: true, wantsFailure, terms: subjectTerms(prompt) };
}
