import { cutAt, markdownLines } from './quoting.ts';

const MAX_RULE_CHARS = 600;
/** Past this, a message is mostly something pasted, and only its two ends are taken to be the user's own words. */
const PASTE_CHARS = 12_000;

const CLAUSE_START = String.raw`(?:^[^\p{L}#/"“'‘\x60]*|[,;:(—–] ?| - |\b(?:and|but|so|also|please|pls|just|then|btw|ok|okay|you to|(?:want|need) to) )`;
/** "Never seen" and "always fails" report what happens. Only a verb in its plain form gives an order. */
const NOT_AN_ORDER = String.raw`(?! ?mind| (?!embed\b|shred\b)(?:seen|heard|had|got|been|saw|the|\w{2,}[^e]ed|\w{2,}[^sua]s)\b)`;
const COMMANDS = [
  `(?:never|always)${NOT_AN_ORDER}`,
  "(?:do not|don['’]?t)(?! (?:know|think|see|worry|understand|care|remember|get(?! rid)|have|like|seem|work(?! on| in)|mind|you|we)\\b)",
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
  `^(?:for|in|on|when(?:ever)?|while|before|after|if) .{1,80}(?<!\\b(?:I|it|they|is|are|was|has|have|will|would|can)) (?:never|always)${NOT_AN_ORDER}`,
  "must(?: not|n['’]t| never| always| stay| remain| keep)|(?:all|every) .{1,50} must",
  "(?:you|we) (?:must|may not|are (?:not|never) (?:allowed )?to|(?:should )?(?:never|always)|should(?: not|n['’]t))",
  'should (?:never|always)',
  "I (?:never|always|do not|don['’]?t) want",
  'from now on|going forward|from here on|at all times',
  'off[- ]limits',
];
const RULE = new RegExp(`${CLAUSE_START}(?:${COMMANDS.join('|')})(?!\\w)|\\b(?:${STATEMENTS.join('|')})\\b`, 'iu');
/** A rule that is taken back must travel with the rule, or the rule alone would come back. */
const LIFTED =
  /\b(?:you (?:can|may) now|you (?:can|may) .{1,80} (?:now|after all|again)|(?:is|are|it['’]s) (?:now )?(?:fine|ok|okay|allowed) (?:now|to)|no longer (?:appl|need|ha[sv])\w*|(?:forget|ignore|drop|lift|scratch) (?:what I said|(?:that|the|my) .{0,40}rule))\b/i;
const LABEL = /^[#*\s]*(?:\w+ )?(?:rules?|constraints?)\b[^:.]{0,30}(?::|$)[*\s]*/i;
const LIST_MARK = /^\s*(?:[-*•]|\d{1,2}[.)]) +/;
/** Quotations, tables, code, diffs and log lines. */
const NOT_OWN_WORDS =
  /^\s*(?:[>|+<{]|\$ |\/\/|\/\*|\[?\d+[:\t→-]\d*\S|(?:npm )?(?:warn(?:ing)?|error|hint|note|WARN(?:ING)?|ERROR)[:[ ]\S*:?\s)|(?:\{|[=(][^=(]*[};])$/;
/** An exception stays with its rule, which would be a stricter one without it. */
const SENTENCE_END =
  /(?<=[^\s.]{2}[.!?])(?<!\b(?:vs|etc|cf|dr|mrs?|ms)\.)\s+(?!\s|(?:unless|except|only (?:if|when))\b)/i;
const STANDS_ALONE = /^\W*(?:never|always|do not|don['’]?t)\b/i;
const TAG_QUESTION = /,? (?:ok(?:ay)?|alright|got it|understood|please)\?$/i;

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

/** A line of prose, with the items listed under it. */
interface Passage {
  lead: string;
  items: string[];
}

function passagesOf(lines: readonly string[]): Passage[] {
  const passages: Passage[] = [{ lead: '', items: [] }];
  for (const line of lines) {
    if (LIST_MARK.test(line)) passages.at(-1)?.items.push(line.replace(LIST_MARK, '').trim());
    else passages.push({ lead: line.trim(), items: [] });
  }
  return passages;
}

function rulesInLine(line: string): string[] {
  if (!LABEL.test(line)) return line.split(SENTENCE_END).filter(isRule);
  return line.replace(LABEL, '') === '' ? [] : [line];
}

/** Under "Rules:" each item is a rule. Under "Never touch these:" the items are the rest of that rule. */
function rulesInPassage({ lead, items }: Passage): string[] {
  const rules = rulesInLine(lead);
  if (LABEL.test(lead) && rules.length === 0) return items;
  const opening = rules.at(-1);
  if (!opening?.endsWith(':')) return [...rules, ...items.flatMap(rulesInLine)];
  const rest = items.filter((item) => !STANDS_ALONE.test(item));
  return [...rules.slice(0, -1), [opening, ...rest].join(' - '), ...items.filter((item) => STANDS_ALONE.test(item))];
}

/** The sentences of a user's message that lay down a rule or take one back, exactly as they were typed. */
export function rulesIn(message: string): string[] {
  const half = PASTE_CHARS / 2;
  const own = message.length > PASTE_CHARS ? `${message.slice(0, half)}\n\n${message.slice(-half)}` : message;
  const rules = passagesOf(proseLines(own).filter(Boolean)).flatMap(rulesInPassage);
  return [...new Set(rules.map((rule) => cutAt(rule, MAX_RULE_CHARS)))];
}

function isRule(sentence: string): boolean {
  const plain = sentence.replace(/\*|\b_|_\b/g, '').replace(TAG_QUESTION, '');
  const asks = plain.endsWith('?') && !/^(?:can|could|will|would) you\b/i.test(plain);
  return !asks && /\s/.test(plain) && (RULE.test(plain) || LIFTED.test(plain));
}
