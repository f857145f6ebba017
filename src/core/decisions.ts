/** What the pipeline wants done about an event. A host's codec turns it into that host's reply. */
export type Decision =
  | { kind: 'pass' }
  | { kind: 'rewrite'; command: string; via: 'rtk' | 'cap' }
  /** `artifact` is the id under which the whole result is stored. */
  | { kind: 'replace'; text: string; artifact: string }
  /** Show only `text`, the first `lines` lines of a read, numbered as the host numbers them, and then the warning. */
  | { kind: 'page'; text: string; lines: number; warning: string; artifact: string }
  /** `text` is for the model and `notice` for the user alone. Either may be empty. */
  | { kind: 'context'; text: string; notice?: string };

export const PASS: Decision = { kind: 'pass' };
