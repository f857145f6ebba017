// rules/wording/ has a file for each language. All are tried on every text, so nothing has to detect the language.
// A pattern is a regular expression over text in lower case, without accents, apostrophes or punctuation. `^` and `$`
// are the ends of a clause, so a pattern cannot hold a negated class. The tests run each kind's `examples` and
// `counterexamples`.

export type Wording =
  // Words such as "please" and "but", after which a clause starts.
  | 'leadIn'
  // Which of the user's words are kept first, through a compaction and in a session's summary.
  | 'firmRule'
  | 'rule'
  | 'hold'
  | 'goAhead'
  | 'withdrawal'
  | 'preference'
  // Whether a prompt asks about earlier output, and which of its words name no subject.
  | 'request'
  | 'task'
  | 'advice'
  | 'earlierOutput'
  | 'failure'
  | 'askingWord'
  // How readily a prompt gets memories and summaries.
  | 'resume'
  | 'lastSession'
  | 'lookBack'
  | 'ours'
  | 'textbook'
  // Whether a list of the agent's asks for a decision.
  | 'choice'
  | 'recommendation';

interface Language {
  /** Whether a pattern must match whole words, which needs spaces between them. */
  spaced: boolean;
  kinds: Partial<Record<Wording, { patterns: string[] }>>;
}

const LANGUAGE_FILES = import.meta.glob<{ default: Language }>('../../rules/wording/*.json', { eager: true });
const CLAUSE_END = /[.!?:](?=\s|$)|[,;()\n—–¿¡。、]| - /g;
const MARKS = /[\ufe0f\t-/:-@[-^`{-~\u00a0-\u00bf\u2000-\u2bff\u3000-\u3004\u3008-\u303f\ud800-\udfff]+/g;

const compiled = new Map<string, RegExp>();

/** People leave accents out, and type full-width marks. */
function withoutAccents(text: string): string {
  return text
    .normalize('NFKD')
    .replace(/[\u0300-\u036f'’]/g, '')
    .normalize();
}

/** Text in plain ASCII is spared the compiling of the patterns for other scripts. */
function pattern(kind: Wording, text: string): RegExp {
  const isAscii = !/[\u0080-\uffff]/.test(text);
  const key = `${kind} ${isAscii}`;
  const known = compiled.get(key);
  if (known) return known;
  const sources = Object.values(LANGUAGE_FILES).flatMap(({ default: { spaced, kinds } }) => {
    const written = kinds[kind]?.patterns.join('|') ?? '';
    if (written === '' || (isAscii && /[\u0400-\uffff]/.test(written))) return [];
    const source = withoutAccents(written).replaceAll(' ', '[ \\t]').replaceAll('^', '(?<![^\\t\\n])');
    return spaced ? `(?<!\\S)(?:${source})(?!\\S)` : source;
  });
  const made = new RegExp(sources.join('|'), 'gm');
  compiled.set(key, made);
  return made;
}

function plainClauses(text: string): string {
  const clauses = withoutAccents(text).toLowerCase().split(CLAUSE_END);
  return clauses
    .map((clause) => clause.replace(MARKS, ' ').trim())
    .filter(Boolean)
    .join('\n');
}

export interface Phrasing {
  has: (kind: Wording) => boolean;
  /** Where the first match is, to compare with another. Infinity if there is none. */
  position: (kind: Wording) => number;
}

/** Reads a text for its wording, in every language at once. A tab marks the clause that starts after a lead-in. */
export function phrasing(text: string): Phrasing {
  const plain = plainClauses(text);
  const marked = plain.replace(pattern('leadIn', plain), '$&\t').replaceAll('\t ', '\t');
  const position = (kind: Wording): number => {
    const at = marked.search(pattern(kind, plain));
    return at < 0 ? Number.POSITIVE_INFINITY : at;
  };
  return { position, has: (kind) => Number.isFinite(position(kind)) };
}

/** Takes out single words of one kind. The others stay as they were typed. */
export function withoutWords(text: string, kind: Wording): string {
  return text.replace(/\S+/g, (word) => {
    const plain = plainClauses(word);
    const rest = plain.replace(pattern(kind, plain), ' ');
    const isName = /\w[-_./]\w/.test(word) && rest.trim() !== '';
    return rest === plain || isName ? word : rest;
  });
}
