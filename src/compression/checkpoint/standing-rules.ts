import { cutAt, markdownLines } from './quoting.ts';

const MAX_RULE_CHARS = 600;
/** Past this, a message is mostly something pasted, and only its two ends are taken to be the user's own words. */
const PASTE_CHARS = 12_000;

const CLAUSE_START = String.raw`(?:^|[,;:(—–] ?| - |\b(?:and|but|so|also|please|pls|just|then) )`;
const COMMANDS = [
  'never(?! ?mind| (?:seen|heard|had|got|been|saw|\\w{2,}[^e]ed|\\w{2,}[^su]s)\\b)',
  'always(?! (?:been|had|got|the|\\w{2,}[^e]ed|\\w{2,}[^su]s)\\b)',
  "(?:do not|don['’]?t)(?! (?:know|think|see|worry|understand|care|remember|get|have|like|seem|work|mind|you|we)\\b)",
  'avoid',
  'stop (?:using|adding|asking|\\w+ing (?:the|to|my))',
  '(?:make|be) sure',
  'remember(?: to| that|:)',
  'only (?:ever|use|edit|change|touch|modify|commit|push|run|work)',
  'under no circumstances',
  'hands off',
  '(?:leave|keep) .{1,100} (?:alone|untouched|unchanged|intact|stable|compatible|as (?:it is|they are|is))',
  '(?:use|prefer) .{1,60}(?: instead of| rather than|, not| over| only)',
  '(?:ask|check with)(?: me)? (?:first|before)',
  'no (?:new|more) \\w+',
  'no .{1,50} (?:without|unless|allowed)',
  'stick (?:to|with)',
];
const STATEMENTS = [
  "must(?: not|n['’]t| never| always| stay| remain| keep)",
  "(?:you|we) (?:must|may not|are not (?:allowed )?to|(?:should )?(?:never|always)|should(?: not|n['’]t))",
  'should (?:never|always)',
  "I (?:never|always|do not|don['’]?t) want",
  'from now on|going forward|from here on|at all times',
  'off[- ]limits',
];
const RULE = new RegExp(`${CLAUSE_START}(?:${COMMANDS.join('|')})(?!\\w)|\\b(?:${STATEMENTS.join('|')})\\b`, 'i');
/** A rule that is taken back must travel with the rule, or the rule alone would come back. */
const LIFTED =
  /\b(?:you (?:can|may) now|you (?:can|may) .{1,80} (?:now|after all|again)|(?:is|are|it['’]s) (?:now )?(?:fine|ok|okay|allowed) (?:now|to)|no longer (?:appl|need|ha[sv])\w*|(?:forget|ignore|drop|lift|scratch) (?:what I said|(?:that|the|my) .{0,40}rule))\b/i;
const LABEL = /^[#*\s]*(?:\w+ )?(?:rules?|constraints?)\b[^:.]{0,30}(?::|$)[*\s]*/i;
const LIST_MARK = /^\s*(?:[-*•]|\d{1,2}[.)]) +/;
/** Quotations, tables, code, diffs and log lines. */
const NOT_OWN_WORDS =
  /^\s*(?:[>|+$<{]|\/\/|\/\*|\[?\d+[:\t→-]\d*\S|(?:npm )?(?:warn(?:ing)?|error|hint|note)[:[ ]\S*:?\s)|[{};]$/i;
const SENTENCE_END = /(?<=[^\s.]{2}[.!?])(?<!\b(?:vs|etc|cf)\.)\s+/;

/** Lines outside code, with those that were wrapped in mid-sentence joined again. */
function proseLines(message: string): string[] {
  const lines: string[] = [];
  for (const { text, inCode } of markdownLines(message)) {
    const previous = lines.at(-1) ?? '';
    if (inCode || NOT_OWN_WORDS.test(text)) lines.push('');
    else if (previous.length > 60 && /[\w,]$/.test(previous) && /^\s*\p{Ll}/u.test(text))
      lines[lines.length - 1] = `${previous} ${text.trim()}`;
    else lines.push(text.trimEnd());
  }
  return lines;
}

/** The sentences of a user's message that lay down a rule or take one back, exactly as they were typed. */
export function rulesIn(message: string): string[] {
  const half = PASTE_CHARS / 2;
  const own = message.length > PASTE_CHARS ? `${message.slice(0, half)}\n\n${message.slice(-half)}` : message;
  const rules: string[] = [];
  let isUnderLabel = false;
  for (const line of proseLines(own).filter(Boolean)) {
    const isListed = LIST_MARK.test(line);
    const text = line.replace(LIST_MARK, '').trim();
    const afterLabel = text.replace(LABEL, '');
    if (!isListed) isUnderLabel = afterLabel === '';
    if (afterLabel === '') continue;
    if ((isListed && isUnderLabel) || afterLabel !== text) rules.push(text);
    else rules.push(...text.split(SENTENCE_END).filter(isRule));
  }
  return [...new Set(rules.map((rule) => cutAt(rule, MAX_RULE_CHARS)))];
}

function isRule(sentence: string): boolean {
  const plain = sentence.replaceAll('**', '');
  const asks = plain.endsWith('?') && !/^(?:can|could|will|would) you\b/i.test(plain);
  return !asks && /\s/.test(plain) && (RULE.test(plain) || LIFTED.test(plain));
}
