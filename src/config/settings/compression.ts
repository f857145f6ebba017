import { amount, flag, lever, whole } from '../setting.ts';

/** No summary is longer, whatever its ratio. */
export const MAX_SUMMARY_TOKENS = 20_000;
export const RATIO_RANGE = [0.01, 0.9] as const;

export const COMPRESSION_SETTINGS = {
  'compression.auto': lever(flag(true, 'Summarise a long session when it ends.'), false),
  'compression.threshold': whole(8000, 100, 'A session longer than this many tokens is summarised when it ends.'),
  'compression.targetRatio': amount(0.2, ...RATIO_RANGE, 'The most a summary takes, as a share of its session.'),
  'compression.maxTokens': whole(1800, 200, 'The most tokens in a summary; `--ratio` lifts it.', MAX_SUMMARY_TOKENS),
  'compression.keepLastMessages': whole(4, 0, 'The latest messages that a summary keeps as they were.'),
};
