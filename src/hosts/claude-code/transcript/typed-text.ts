import { asFields, asText, type Fields } from '../../../sessions/fields.ts';
import type { TypedText } from '../../../sessions/message.ts';

/** Blocks that the host writes, whole, in the user's name. */
const HOST_BLOCK =
  /^(?:<(?:local-command-\w+|bash-(?:input|stdout|stderr)|task-notification|teammate-message)[ >]|\[Request interrupted by user)/;
/** Notes that the host sets on lines of their own before or after a prompt. */
const HOST_NOTE = /^<(system-reminder|ide_\w+|[\w-]+-hook)>/gm;
const REFUSAL = /^(?:The user doesn't want to|Permission for this tool use was denied)[^\n]*the user said:\n/;
/** What the host itself puts where a refusal's reason goes. */
const NOT_A_REASON = 'The user wants to clarify these questions.';
const AFTER_REASON = /\n\n(?:Note: The user's next message|<system-reminder>)/;
/** For a row that holds the answers only as the model was told them. */
const ANSWER = /"([^"\n]{1,400})"="([^\n]{1,400}?)"(?=[,.] |\.?$| )/g;

function withoutHostNotes(block: string): string {
  let kept = '';
  let from = 0;
  for (const { index, 1: tag } of block.matchAll(HOST_NOTE)) {
    if (index < from) continue;
    const close = block.indexOf(`</${tag}>`, index);
    if (close === -1) break;
    kept += block.slice(from, index);
    from = close + `</${tag}>`.length;
  }
  return (kept + block.slice(from)).trim();
}

function inside(tag: string, text: string): string {
  const [start, end] = [text.indexOf(`<${tag}>`), text.lastIndexOf(`</${tag}>`)];
  return start === -1 || end === -1 ? '' : text.slice(start + `<${tag}>`.length, end);
}

/** What the person typed in one text block of a user row. */
export function typedInBlock(block: string, source: 'prompt' | 'queued'): TypedText[] {
  const text = withoutHostNotes(block);
  if (text === '' || HOST_BLOCK.test(text)) return [];
  const [about, args] = [inside('command-name', text), inside('command-args', text).trim()];
  if (text.startsWith('<command-message>')) return [{ source: 'command', about, text: args }];
  if (!text.startsWith('<command-name>')) return [{ source, text }];
  // A goal is read from the host's record of it, which also says whether it was set or cleared.
  return args === '' || about === '/goal' ? [] : [{ source: 'local-command', about, text: args }];
}

/** A slash command that went to the model is a prompt, as it was typed. One such as `/model` is not. */
export function promptText({ source, about, text }: TypedText): string {
  if (source === 'command') return `${about} ${text}`.trim();
  return source === 'prompt' || source === 'queued' ? text : '';
}

/** The reason typed into a permission dialog, from the failed result that carries it. */
export function typedInRefusal(result: string): TypedText[] {
  const frame = REFUSAL.exec(result)?.[0];
  const text = frame && result.slice(frame.length).split(AFTER_REASON)[0]?.trim();
  return text && !text.startsWith(NOT_A_REASON) ? [{ source: 'refusal', text }] : [];
}

/** The answers to the agent's questions, each with any note that the user added. */
export function typedInAnswers(result: string, { answers, annotations }: Fields): TypedText[] {
  const quoted = Array.from(result.matchAll(ANSWER), ([, question = '', answer]): [string, unknown] => [
    question,
    answer,
  ]);
  return (answers ? Object.entries(asFields(answers)) : quoted).flatMap(([about, answer]) =>
    [[answer].flat().map(asText).join(', '), asText(asFields(asFields(annotations)[about]).notes)]
      .filter((text) => text !== '')
      .map((text): TypedText => ({ source: 'answer', about, text })),
  );
}
