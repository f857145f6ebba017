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

// The patterns meet a lower-case prompt, as ignoring case makes them several times dearer to compile.
const ASKING =
  /[?？]|(?:^|[.,!] |\b(?:please|you|now|and|just) )(?:what|which|where|why|who|how|did|was|were|show|print|paste|repeat|recall|remind|list|tell|give|quote|see)\b/;
const ADVICE_OR_TASK =
  /\b(?:how (?:do|can|should|would|to)|should (?:i|we)|best way|what if|(?:can|could|would|will) (?:you|we) (?:please )?(?:add|write|make|fix|change|create|implement|refactor|update|remove|rename|run|rerun))\b/;
const REFERENCES = [
  /\b(?:the|that|those|any|which|what|many|last|previous|earlier|full|its) (?:[\w.-]+ ){0,3}(?:errors?|failures?|output|logs?|results?|warnings?|stack ?trace|traceback|exceptions?|diff|matches|listing|response)\b(?! (?:handl|page|class|boundar|type|component|format|level|dir|folder))/,
  /\bdid (?:that|the|it|those|your|\w+) .{0,60}?\b(?:find|say|print|return|show|report|output|give|list|match|pass)\b/,
  /\b(?:failed|failing|broke|crashed|went wrong|did .{0,60}?\bfail)\b/,
  /\b(?:earlier|(?:that|last|previous) (?:command|run|search|grep|build|test))\b/,
  /^(?:show|print|repeat) (?:me )?(?:errors?|failures?|output|logs?|results?|warnings?)\b/,
];
const FAILURE = /\b(?:error|fail|broke|crash|wrong|exception|trace|panic)/;
const WORDS_OF_ASKING =
  'show print paste repeat recall remind list tell give quote see find say return report match pass went wrong broke ' +
  'crash error fail output log result warning stack trace traceback exception listing response message line detail ' +
  'last latest previous earlier full exact whole command run call tool ago back';

export function followUpIn(prompt: string): FollowUp | undefined {
  const text = prompt.trim().toLowerCase();
  if (text.length > MAX_FOLLOW_UP_CHARS || !ASKING.test(text) || ADVICE_OR_TASK.test(text)) return undefined;
  const refersBack = REFERENCES.some((pattern) => pattern.test(text));
  const asking = new Set(refersBack ? WORDS_OF_ASKING.split(' ').map(stemOf) : []);
  const terms = termsOf(prompt).filter(
    ({ kind, words }) => kind === 'name' || !words.some((word) => asking.has(stemOf(word))),
  );
  return { refersBack, wantsFailure: refersBack && FAILURE.test(text), terms };
}
