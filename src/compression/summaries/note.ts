/** The parts of a summary, in order, with their headings. */
export const SECTIONS = {
  dialogue: 'Requests and decisions',
  errors: 'Errors and fixes',
  files: 'Files',
  commits: 'Commits',
  open: 'Open work',
} as const;

type Section = keyof typeof SECTIONS;

/** The weight of a rule that the user set. */
export const RULE_WEIGHT = 8.5;

/** One piece of a session that its summary may keep. */
export interface Note {
  section: Section;
  /** The place in the session of the message it comes from. */
  position: number;
  /** Set for the words of a message, so that those of one message can be shown together. */
  speaker?: 'User' | 'Agent';
  /** Which sentence of its message it is. */
  sentence?: number;
  text: string;
  /** How much someone resuming the work needs it: 10 for the first request, 1 for small talk. */
  weight: number;
}

/** Masks secrets. Text passes through it before it is cut, as half a secret would no longer be recognised. */
export type Mask = (text: string) => string;
