/** What a host can do for one event. The pipeline reads this, never the host's name. */
export interface HostCapabilities {
  /**
   * Which rewrites leave the host's permission decision alone.
   * `any`: the adapter has the host judge the original command. `none`: no rewrite.
   */
  rewrite: 'any' | 'none';
  /**
   * Set where commands run in the user's own bash or zsh. A rewrite then gives way to their aliases and functions, and
   * keeps the reading of a host that judges a status by the name of the line's last command.
   */
  usersShell?: boolean;
  /** Whether the model will get our text in place of this result. If not, we can only add text after it. */
  replace: boolean;
  /** The longest replacement that reaches the model whole, where that is less than `MAX_REPLACEMENT_CHARS`. */
  maxResultChars?: number;
  /** The most text the host passes on from one hook, in characters. */
  maxContextChars: number;
  /** Set where a resumed session no longer holds what was added at its start. */
  dropsStartContext?: boolean;
  /** Set where our code inside the host asks by itself for the notes at a compaction, and for offers between turns. */
  asksForNotes?: boolean;
  /** A tool of ours that gets hidden text back with no shell and no prompt. */
  fetchTool?: string;
  /** How the agent starts our CLI from its shell with no prompt. Absent where it must read the artifact's file. */
  cliCommand?: string;
  /** Where the agent finds a copy of each artifact's file, on a host that would ask before it opens our store. */
  copiesFolder?: string;
}
