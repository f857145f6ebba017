import { amount, whole } from '../setting.ts';

export const COMPRESSION_SETTINGS = {
  'compression.threshold': whole(8000, 100, 'A session longer than this many tokens is summarised when it ends.'),
  'compression.targetRatio': amount(0.2, 0.01, 0.9, 'The size of a summary, as a share of its session.'),
  'compression.keepLastMessages': whole(4, 0, 'The latest messages that a summary keeps as they were.'),
};
