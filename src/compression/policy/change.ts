/** One way of making the context smaller, priced for the moment at which it was weighed. */
export interface Change {
  action: 'sweep' | 'compact';
  /** The size of the context once the agent is back at work. */
  contextTokensAfter: number;
  /** Paid once, beyond what carrying on would pay. A cold cache can make it negative. */
  costUsd: number;
  /** Whether the change's own rules call for it now. */
  isDue: boolean;
}
