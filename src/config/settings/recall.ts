import { amount, flag, lever, whole } from '../setting.ts';

export const RECALL_SETTINGS = {
  enablePromptRecall: lever(flag(true, 'Answer a follow-up prompt with lines from this session’s artifacts.'), false),
  recallLimit: whole(3, 1, 'The most artifacts recalled for one prompt.', 20),
  recallMinScore: amount(4, 0, 100, 'The score an artifact needs to be recalled.'),
  maxRecallChars: whole(5000, 200, 'The most characters recalled for one prompt.', 10_000),
};
