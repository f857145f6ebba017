// Measured on Claude Code 2.1.358.

/**
 * The large built-in tools that few sessions use, with the tokens that deferring each takes out of every request, less
 * a quarter each of the 280 that their names and our own fetch tool add.
 */
export const DEFERRABLE_TOOLS: Record<string, number> = {
  Workflow: 1910,
  ScheduleWakeup: 1530,
  ReportFindings: 790,
  ListAgents: 600,
};

/** The tool that loads a deferred one. */
export const LOAD_TOOL = 'ToolSearch';

/** Where the client summarises by itself, on a model with a window of a million tokens. */
export const COMPACTS_AT_TOKENS = 367_000;

/** The client compacts this far below the window that it is given, and takes no smaller window than the second. */
export const WINDOW_RESERVE_TOKENS = 33_000;
export const SMALLEST_WINDOW_TOKENS = 100_000;
