import { wholeFigure } from '../../../core/figures.ts';
import { cutAt, linesOf } from '../../../core/lines.ts';
import { plainText } from '../../../core/terminal-text.ts';
import type { CommandAnswer, Engine } from './engine.ts';

/** The first release that we know to keep an answer out of the model's requests when asked to. */
const DISPLAY_ONLY_FROM = [2, 1, 358];
/** The client draws no more of one row. */
const MAX_ANSWER_CHARS = 90_000;
const MAX_LOGGED_LINES = 200;

async function keepsAnswersPrivate($: Engine): Promise<boolean> {
  const parts = (await $.session.version()).version.split('.').map((part) => Number.parseInt(part, 10));
  return (DISPLAY_ONLY_FROM.map((least, at) => (parts[at] ?? 0) - least).find((ahead) => ahead !== 0) ?? 0) >= 0;
}

function bounded(text: string, maxLines: number): string[] {
  const lines = linesOf(plainText(cutAt(text, MAX_ANSWER_CHARS)).replace(/\r\n?/g, '\n')).slice(0, maxLines);
  const isCut = text.length > MAX_ANSWER_CHARS || linesOf(text).length > maxLines;
  return isCut ? [...lines, `Cut after ${wholeFigure(lines.length)} lines. A terminal shows it all.`] : lines;
}

/** The client draws an answer as Markdown. Nothing inside a fence that is longer than any of its own can close it. */
function fenced(text: string): string {
  const longest = (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const fence = '`'.repeat(longest + 1);
  return `\n${fence}text\n${text}\n${fence}`;
}

/** A slash command's answer, for the user alone. An early client would send it to the model, so there it is logged. */
export async function printed($: Engine, text: string): Promise<CommandAnswer> {
  if (await keepsAnswersPrivate($))
    return { text: fenced(bounded(text, Number.POSITIVE_INFINITY).join('\n')), isTextDisplayOnly: true };
  for (const line of bounded(text, MAX_LOGGED_LINES)) if (line.trim()) $.ui.log(line);
  return {};
}
