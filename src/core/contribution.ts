/** What a feature adds at a prompt or at a point in a session's life. */
export interface Contribution {
  /** For the model. The pipeline charges it to the ledger under `op`. */
  text?: string;
  op: 'recall' | 'memory' | 'checkpoint' | 'notice';
  /** For the user alone; it costs no tokens. */
  notice?: string;
}

/**
 * A feature's answer to an event. The tables in `src/entry/stages/` list the handlers in order, and each must keep its
 * text within `roomChars`, which is what the ones before it have left.
 */
export type FeatureHandler<Event, Runtime> = (
  event: Event,
  runtime: Runtime,
  roomChars: number,
) => Contribution | readonly Contribution[] | undefined;
