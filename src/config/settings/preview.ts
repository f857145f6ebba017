import { whole } from '../setting.ts';

export const PREVIEW_SETTINGS = {
  previewHeadChars: whole(1600, 0, 'The most that a log’s preview takes from the start of an output.'),
  previewTailChars: whole(2000, 0, 'The most that a log’s preview takes from the end of an output.'),
  summaryLineBudget: whole(8, 1, 'The key lines kept as an artifact’s summary.', 50),
};
