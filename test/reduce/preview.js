import { reduceWithRules } from '../../src/rules/reducer.ts';
import { sandbox } from '../support/sandbox.js';

const WORDS = 'berth cargo crane tide pilot anchor buoy ferry quay hull radar winch storm crew fuel chart dock'.split(
  ' ',
);

/** A phrase of plain words that differs for every number. */
export const phrase = (number) =>
  [1, WORDS.length, WORDS.length ** 2].map((unit) => WORDS[Math.floor(number / unit) % WORDS.length]).join(' ');

export const times = (count, lineAt) => Array.from({ length: count }, (_, at) => lineAt(at)).flat();

export const passing = (count) => times(count, (at) => `  ✓ moves the ${phrase(at)} (${at % 9} ms)`);

export function reduced(lines, request = {}, runtime = sandbox().runtime()) {
  const text = typeof lines === 'string' ? lines : `${lines.flat().join('\n')}\n`;
  return reduceWithRules({ text, tool: 'shell', subject: '', depth: 'preview', maxChars: 11_600, ...request }, runtime);
}

/** The body of a preview. It must hide a good part of its input, or keeping a line would prove nothing. */
export function preview(lines, request, runtime) {
  const { body } = reduced(lines, request, runtime);
  const inputChars = (typeof lines === 'string' ? lines : lines.flat().join('\n')).length;
  if (body.length > inputChars * 0.9) throw new Error(`The preview has ${body.length} of ${inputChars} characters.`);
  return body;
}
