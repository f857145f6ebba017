/** What a dollar of the bill paid for. The first four are parts of the context, which every later request carries. */
export const CAUSE_NAMES = {
  toolResults: 'Tool results',
  earlierReplies: 'Earlier replies and tool calls',
  setUp: 'System prompt, tools, summaries',
  prompts: 'Prompts and attachments',
  output: 'Writing replies',
  cacheMisses: 'Cache misses',
  untraced: 'No transcript to trace',
} as const;

export type Cause = keyof typeof CAUSE_NAMES;
export type ByCause = Record<Cause, number>;

export const CAUSES = Object.keys(CAUSE_NAMES) as Cause[];

export function noCauses(): ByCause {
  return { toolResults: 0, earlierReplies: 0, setUp: 0, prompts: 0, output: 0, cacheMisses: 0, untraced: 0 };
}
