/** The ways of saving, as `stats` and `replay` name them in JSON and to a person. */
export const LEVER_NAMES = {
  shortening: 'shortening results',
  sweeps: 'sweeping old history',
  summaries: 'summarising early',
  pings: 'keeping the cache warm',
  deferred_tools: 'deferring unused tools',
} as const;

export type Lever = keyof typeof LEVER_NAMES;

export const LEVERS = Object.keys(LEVER_NAMES) as Lever[];
