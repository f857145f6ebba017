/** The ways of saving, as `stats` and `replay` name them in JSON and to a person. `replay` adds them in this order. */
export const LEVER_NAMES = {
  shortening: 'shortening results',
  deferred_tools: 'deferring unused tools',
  brief_listings: 'listing unused skills and agents briefly',
  pings: 'keeping the cache warm',
  cache_lifetime: 'moving to the 1-hour cache',
  sweeps: 'sweeping old history',
  summaries: 'summarising early',
  notes: 'notes at compactions',
} as const;

export type Lever = keyof typeof LEVER_NAMES;

export const LEVERS = Object.keys(LEVER_NAMES) as Lever[];
