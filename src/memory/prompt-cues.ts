/** What a prompt's wording says about it, whatever its subject. */
export interface Cues {
  /** It says "we" or "our", so it is about this project. */
  isOurs: boolean;
  /** It reads like a textbook question, which seldom is. */
  isGeneral: boolean;
  /** It speaks of earlier work. */
  looksBack: boolean;
  /** It asks to carry on from the last session. */
  resumes: boolean;
}

const OURS = ['we', 'our', 'us'];
const GENERAL_OPENINGS = [
  'explain',
  'what is a',
  'what is an',
  'what s a',
  'what s the difference',
  'what is the difference',
  'write a function',
  'write a script',
  'write a program',
];
const RESUMING = ['left off', 'leave off', 'where were we', 'last session', 'previous session'];
const LOOKING_BACK = [
  'last time',
  'last week',
  'yesterday',
  'previously',
  'did we',
  'we decided',
  'we discussed',
  'we agreed',
  'remind me',
];

export function cuesIn(prompt: string): Cues {
  const words = ` ${(prompt.toLowerCase().match(/[a-z]+/g) ?? []).join(' ')} `;
  const says = (phrase: string): boolean => words.includes(` ${phrase} `);
  const resumes = RESUMING.some(says);
  return {
    isOurs: OURS.some(says),
    isGeneral: GENERAL_OPENINGS.some((opening) => words.startsWith(` ${opening} `)),
    looksBack: resumes || LOOKING_BACK.some(says),
    resumes,
  };
}
