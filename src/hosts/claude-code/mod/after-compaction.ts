import { session } from './bridge.ts';
import type { AppendedRow, Drawing, Engine, Next } from './engine.ts';
import type { SessionRow } from './protocol.ts';

// To the client a sweep is a compaction: it draws the whole conversation again, and says "Compacted".

/** Only in this layout does the old conversation stay on the screen, so only there can its copy be left out. */
export const FULLSCREEN_MESSAGES = {
  surface: 'terminal',
  viewport: { isFullscreen: true },
  component: ['UserMessage', 'AssistantMessage'],
};

/** The copies are drawn in one burst. Outside it a row is never taken for one, whatever it says. */
const COPIES_WITHIN_MS = 10_000;
/** A row's id on the screen is its handle, with the last part replaced by a block's number. */
const HANDLE_CHARS = 23;
const COMPACTED = /(?<=^<local-command-stdout>(?:.\[\d+m)?)Compacted(?: \([^)\n]*\))?/;
const OUR_HOOK_RAN =
  /\n(?:.\[\d+m)?PreCompact \[[^\n]*\/dist\/hook\.cjs" claude-code\] completed successfully(?:.\[\d+m)?(?=\n|<\/)/;

const originals = new Set<string>();
const copies = new Set<string>();
let expected = { texts: new Map<string, number>(), until: 0 };
let isSweepUnreported = false;
let waitingNotice: string | undefined;

/** Where the screen is about to be cleared, the notice waits for the end of the command or the turn. */
export function tellOfSweep($: Engine, notice: string, agent: string | undefined): void {
  if (session.clearsScreen && !agent) waitingNotice = notice;
  else $.ui.log(notice);
}

export function tellWaitingNotice($: Engine): void {
  if (waitingNotice) $.ui.log(waitingNotice);
  waitingNotice = undefined;
}

/** A slash command is kept in tags, and drawn as it was typed. */
function drawnText({ text }: SessionRow): string {
  const [name, args = ''] = [/<command-name>([^<]*)</, /<command-args>([^<]*)</].map((tag) => tag.exec(text)?.[1]);
  return (name ? `${name} ${args}` : text).trim();
}

/** Call when the main conversation is about to be replaced by its swept form. */
export function expectCopies(before: readonly SessionRow[], after: readonly SessionRow[], isByCommand: boolean): void {
  for (const { handle } of before) if (handle) originals.add(handle.slice(0, HANDLE_CHARS));
  const texts = new Map<string, number>();
  for (const text of after.map(drawnText)) texts.set(text, (texts.get(text) ?? 0) + 1);
  expected = { texts, until: Date.now() + COPIES_WITHIN_MS };
  isSweepUnreported = isByCommand;
}

function isCopy({ requestId: id, props: { text } }: Drawing<{ text: string }>): boolean {
  if (copies.has(id)) return true;
  const left = Date.now() < expected.until ? (expected.texts.get(text.trim()) ?? 0) : 0;
  if (left === 0 || id === 'placeholder' || originals.has(id.slice(0, HANDLE_CHARS))) return false;
  expected.texts.set(text.trim(), left - 1);
  copies.add(id);
  return true;
}

export async function onMessageDrawn(
  $: Engine,
  message: Drawing<{ text: string }>,
  next: Next<Drawing<{ text: string }>, object>,
): Promise<object> {
  return isCopy(message) ? $.ui.resolve(message).Box({}) : next(message);
}

/** The client may now drop what came before the previous compaction, so that one's copies must show after all. */
function showEarlierCopies($: Engine): void {
  if (copies.size === 0) return;
  copies.clear();
  $.ui.invalidate('ui.render');
}

/** What `/compact` prints goes to the model too. It loses our hook's command line, and calls a sweep a sweep. */
export async function onCompactionRow($: Engine, row: AppendedRow, next: Next<AppendedRow, object>): Promise<object> {
  if (row.message.name === 'compact_boundary' && !row.agentId) showEarlierCopies($);
  const [block, ...others] = row.message.content;
  if (block?.text === undefined || !COMPACTED.test(block.text)) return next(row);
  const text = block.text
    .replace(OUR_HOOK_RAN, '')
    .replace(COMPACTED, isSweepUnreported ? 'Swept, with no summary' : '$&');
  isSweepUnreported = false;
  const stored = await next({ ...row, message: { ...row.message, content: [{ ...block, text }, ...others] } });
  tellWaitingNotice($);
  return stored;
}
