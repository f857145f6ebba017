import { distance } from 'fastest-levenshtein';
import { UserError } from '../../core/user-error.ts';

export type Variance = 'low' | 'medium' | 'high';

export interface TaskKind {
  category: string;
  subcategory: string;
  /** Input and output tokens of a typical task, until the user's own log says otherwise. */
  defaultTokens: number;
  variance: Variance;
}

type Default = readonly [tokens: number, variance: Variance];

/** The kinds and the figure for a bug fix are token-learn's. The other figures are guesses set in proportion to it. */
const DEFAULTS: Record<string, Record<string, Default>> = {
  code: {
    bug_fix: [18_000, 'high'],
    refactor: [25_000, 'high'],
    feature: [35_000, 'high'],
    test: [12_000, 'medium'],
    edit: [4_000, 'low'],
    review: [10_000, 'medium'],
  },
  email: { reply: [1_500, 'low'], compose: [2_500, 'low'] },
  writing: { post: [5_000, 'medium'], doc: [8_000, 'medium'], message: [1_000, 'low'] },
  social: { post: [1_500, 'medium'] },
  research: { summarize: [6_000, 'medium'], analysis: [20_000, 'high'] },
  devops: { ci_fix: [15_000, 'high'], deploy: [8_000, 'medium'] },
};

const OTHER = 'other';
const OTHER_DEFAULT: Default = [10_000, 'high'];
const MAX_NAME_CHARS = 60;

function kindOf(category: string, subcategory: string, [defaultTokens, variance]: Default): TaskKind {
  return { category, subcategory, defaultTokens, variance };
}

export const TASK_KINDS: readonly TaskKind[] = Object.entries(DEFAULTS).flatMap(([category, subcategories]) =>
  Object.entries(subcategories).map(([subcategory, fallback]) => kindOf(category, subcategory, fallback)),
);

export const KINDS_HELP = [
  ...Object.entries(DEFAULTS).map(([category, kinds]) => `${category} (${Object.keys(kinds).join(', ')})`),
  `${OTHER} (any name)`,
].join('; ');

function plainName(name: string): string {
  if (name.length > MAX_NAME_CHARS)
    throw new UserError(`A category's name can have at most ${MAX_NAME_CHARS} characters.`);
  return (name.toLowerCase().match(/[\p{L}\p{M}\p{N}]+/gu) ?? []).join('_').normalize();
}

/** A name close to a known one is taken for a slip of the finger. Any other is a kind of the user's own. */
function refuseNearMiss(what: string, name: string, known: readonly string[]): void {
  const meant = known.find((other) => distance(name, other) <= (other.length > 6 ? 2 : 1));
  if (meant && !known.includes(name)) throw new UserError(`There is no ${what} "${name}". Did you mean ${meant}?`);
}

/** The kind that a user's words name. One that is not listed starts from the default for `other`. */
export function taskKind(categoryText: string, subcategoryText: string = ''): TaskKind {
  const [category, subcategory] = [plainName(categoryText), plainName(subcategoryText)];
  if (category === '') throw new UserError(`Name a category: ${KINDS_HELP}.`);
  refuseNearMiss('category', category, [...Object.keys(DEFAULTS), OTHER]);
  const listed = TASK_KINDS.filter((kind) => kind.category === category);
  const names = listed.map((kind) => kind.subcategory);
  if (subcategory === '' && listed.length > 0) {
    throw new UserError(`The category ${category} needs a subcategory: ${names.join(', ')}.`);
  }
  refuseNearMiss(`${category} subcategory`, subcategory, names);
  return listed[names.indexOf(subcategory)] ?? kindOf(category, subcategory || 'general', OTHER_DEFAULT);
}
