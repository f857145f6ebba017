import { amount, choice, flag, lever, safestAt, text, userOnly, whole } from '../setting.ts';

export const MEMORY_SETTINGS = {
  namespace: userOnly(text('auto', 'Whose memories, skills and summaries to use; `auto` is this project’s.')),
  autoSaveMemories: lever(flag(false, 'Save prompts that start with “remember that”.'), false),
  'context.maxTokens': whole(
    4000,
    50,
    'The budget for all that one prompt or one `context` call gets, with the labels around it.',
  ),
  'context.keywordWeight': amount(0.6, 0, 1, 'How much the match with the prompt counts in an item’s score.'),
  'context.recencyWeight': amount(0.25, 0, 1, 'How much being recent counts in an item’s score.'),
  'context.priorityWeight': amount(0.15, 0, 1, 'How much priority counts in an item’s score.'),
  'context.minInjectionScore': amount(0.12, 0, 1, 'The score that a matching item needs.'),
  'context.includeMemories': safestAt(false, flag(true, 'Offer memories.')),
  'context.includeSkills': safestAt(false, flag(true, 'Offer saved skills.')),
  'context.includeSummaries': safestAt(false, flag(true, 'Offer summaries of earlier sessions.')),
  'grounding.mode': safestAt(
    'off',
    choice(
      ['strict', 'normal', 'off'],
      '`strict` needs a clear match, `normal` takes a likely one, and `off` injects nothing.',
    ),
  ),
  'grounding.verbatimCritical': flag(true, 'Give a critical memory whole or not at all.'),
  'grounding.includeHeader': flag(true, 'Start the recalled notes with a line on how to treat them.'),
  'grounding.citeSources': flag(true, 'Give each item’s priority, score and date beside its id.'),
};
