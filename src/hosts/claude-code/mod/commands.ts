import { wholeFigure } from '../../../core/figures.ts';
import { cutAt, linesOf } from '../../../core/lines.ts';
import { fenced } from '../../../core/markdown.ts';
import { openingMarker } from '../../../core/marker.ts';
import { savingLabel } from '../../../core/status.ts';
import { plainText } from '../../../core/terminal-text.ts';
import { messageOf } from '../../../core/user-error.ts';
import { asPlainContext } from '../wording.ts';
import { ask, session } from './bridge.ts';
import type { CommandAnswer, Engine, Next, SlashCommand } from './engine.ts';
import { memorySaveWords, typedWords } from './typed-words.ts';
import { registerFetchTool } from './way-back.ts';

/** The client draws no more of one row. */
const MAX_ANSWER_CHARS = 90_000;

function bounded(text: string): string {
  const lines = linesOf(plainText(cutAt(text, MAX_ANSWER_CHARS)).replace(/\r\n?/g, '\n'));
  if (text.length > MAX_ANSWER_CHARS)
    lines.push(`Cut after ${wholeFigure(lines.length)} lines. A terminal shows it all.`);
  return lines.join('\n');
}

/** A slash command's answer, for the user alone. The client draws it as Markdown. */
export function printed(text: string): CommandAnswer {
  return { text: `\n${fenced(bounded(text), 'text')}`, isTextDisplayOnly: true };
}

// But for the first, each of these has a Markdown file too, which a client without mods has the model carry out.
export const PRINTING = /^spillway(?::(?:help|stats|show|advise|memory|context|skill|compress))?$/;

const CLI_TIMEOUT_MS = 120_000;
/** What `/spillway` passes on. The rest of the CLI runs programs, serves a host or needs a terminal. */
const REPORTS =
  /^(?:stats|show|search|list|advise|replay|report|usage|budget|doctor|settings|status|memory|context|skill|compress)$/;
const MENU = `/spillway:stats    what it has saved
/spillway:advise   what to change
/spillway:show     the last shortened result in full, or one by its id
                   with --preview, what the model got instead
/spillway:memory   save, list or delete memories
/spillway:fresh    carry on in a new session, from notes
/spillway:save     write a checkpoint, then compact
/spillway off      leave this session alone, until /spillway on
/spillway doctor, usage daily, settings, search WORDS and other reports work here too.`;

const OFF = `Spillway is off in this session, until /spillway on.
What it has already shortened stays so, and the model can still fetch it.`;

/** Without a command of this very name, `/spillway` and Enter would run whichever of ours the menu lists first. */
export async function registerMainCommand($: Engine): Promise<void> {
  const description = 'Show what Spillway has saved in this session, and its commands';
  await $.command
    .register({ name: 'spillway', description, argumentHint: '[off | on | REPORT]' })
    .catch(() => undefined);
}

/** The CLI's arguments for one of its commands and what was typed after that. */
async function argumentsFor($: Engine, name: string, typed: string): Promise<string[]> {
  const words = typedWords(typed);
  const [first] = words;
  const isBare = first === undefined || first.startsWith('-');
  if (name === 'memory' && first === 'save') return [name, ...memorySaveWords(typed)];
  if ((name === 'memory' || name === 'skill') && isBare) return [name, 'list', ...words];
  if (name === 'compress' && isBare) return [name, 'session', await $.session.id(), ...words];
  if (name === 'compress' && first === 'session' && (words[1] ?? '-').startsWith('-'))
    return [name, first, await $.session.id(), ...words.slice(1)];
  if (name !== 'show') return [name, ...words];
  const shown = isBare && session.lastShortened ? [session.lastShortened, ...words] : words;
  if (shown.length === 0) return ['list'];
  // The usual bound on what `show` prints is there for a model's sake.
  return shown.length === 1 ? [name, ...shown, '--raw'] : [name, ...shown];
}

function runCli($: Engine, words: string[]): Promise<{ stdout: string; stderr: string }> {
  return $.process
    .run(['node', `${$.plugin.root}/dist/cli.cjs`, ...words], { stdin: '', timeoutMs: CLI_TIMEOUT_MS })
    .catch((error) => ({ stdout: '', stderr: `It could not be run: ${messageOf(error)}` }));
}

async function stateLine($: Engine): Promise<string> {
  const saving = savingLabel((await ask($, 'saving', {}))?.usd);
  if (!session.config?.active)
    return 'Spillway is off in this session. If `/spillway on` does not help, `/spillway doctor` says why.';
  return saving ? `Spillway is on, and in this session has ${saving}.` : 'Spillway is on in this session.';
}

async function switchTo($: Engine, isOn: boolean): Promise<string> {
  if (!(await ask($, 'start', { isOn }))) return 'Spillway could not be switched. `/spillway doctor` says why.';
  const state = await stateLine($);
  $.ui.invalidate('tool.describe');
  $.ui.invalidate('ui.render');
  if (session.config?.active) await registerFetchTool($);
  return isOn ? state : OFF;
}

/** Looks in the conversation itself, so this is what the model has, also after a resume. */
async function previewOf($: Engine, id: string | undefined): Promise<string> {
  const results = (await $.session.messages()).flatMap(({ toolResults = [] }) => toolResults);
  const previews = results.filter(({ text }) => openingMarker(text));
  const found = id ? previews.find(({ text }) => openingMarker(text)?.id === id) : previews.at(-1);
  return found?.text ?? `The main conversation holds no preview${id ? ` of ${id}` : ''}.`;
}

/** Runs our CLI for the user, with no shell and no model request. */
export async function onPrintingCommand(
  $: Engine,
  slash: SlashCommand,
  next: Next<SlashCommand, CommandAnswer>,
): Promise<CommandAnswer> {
  if (session.absence === 'old-client') return next(slash);
  const line = `${slash.command.replace(/^spillway:?/, '')} ${slash.args ?? ''}`;
  const [, name = '', typed = ''] = /^\s*(\S*)\s*(.*)$/s.exec(line) ?? [];
  if (name === '' || name === 'help') return printed(`${await stateLine($)}\n\n${MENU}`);
  if (name === 'off' || name === 'on') return printed(await switchTo($, name === 'on'));
  if (name === 'show' && typedWords(typed).includes('--preview'))
    return printed(await previewOf($, typedWords(typed).find((word) => word !== '--preview') ?? session.lastShortened));
  if (!REPORTS.test(name)) return printed(`/spillway does not run "${name}".\n\n${MENU}`);
  const words = await argumentsFor($, name, typed);
  // A skill is a request to the model.
  if (slash.command === 'spillway:skill' && words[1] === 'run') return next(slash);
  const { stdout, stderr } = await runCli($, words);
  const answer = printed(stdout + stderr);
  // This command is there to tell the model, which reads it along with the next prompt.
  return name === 'context' && stdout ? { ...answer, context: [asPlainContext(stdout)] } : answer;
}
