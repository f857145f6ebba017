import { flag, text, userOnly } from '../setting.ts';

export const MEMORY_SETTINGS = {
  namespace: userOnly(text('auto', 'Whose memories, skills and summaries to use; `auto` is this project’s.')),
  autoSaveMemories: userOnly(flag(false, 'Save prompts that start with “remember that”.')),
};
