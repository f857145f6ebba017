import { wholeFigure } from '../../../core/figures.ts';
import { cutAt, linesOf } from '../../../core/lines.ts';
import { plainText } from '../../../core/terminal-text.ts';
import type { CommandAnswer } from './engine.ts';

/** The client draws no more of one row. */
const MAX_ANSWER_CHARS = 90_000;

function bounded(text: string): string {
  const lines = linesOf(plainText(cutAt(text, MAX_ANSWER_CHARS)).replace(/\r\n?/g, '\n'));
  if (text.length > MAX_ANSWER_CHARS)
    lines.push(`Cut after ${wholeFigure(lines.length)} lines. A terminal shows it all.`);
  return lines.join('\n');
}

/** The client draws an answer as Markdown. Nothing inside a fence that is longer than any of its own can close it. */
function fenced(text: string): string {
  const longest = (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const fence = '`'.repeat(longest + 1);
  return `\n${fence}text\n${text}\n${fence}`;
}

/** A slash command's answer, for the user alone. */
export function printed(text: string): CommandAnswer {
  return { text: fenced(bounded(text)), isTextDisplayOnly: true };
}
