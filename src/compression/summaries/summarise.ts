import type { CompressOptions, Summariser } from '../../../hooks/library.d.ts';
import type { Runtime } from '../../config/runtime.ts';
import { MAX_SUMMARY_TOKENS, type Settings } from '../../config/schema.ts';
import { clipped } from '../../core/lines.ts';
import { estimateTokens } from '../../core/token-estimate.ts';
import { UserError } from '../../core/user-error.ts';
import { maskSecrets } from '../../rules/secrets.ts';
import type { Message } from '../../sessions/message.ts';
import { extract, type Mask } from './extract.ts';
import type { Summary } from './summaries.ts';

const MAX_TITLE_CHARS = 80;

export interface Session {
  id: string;
  messages: readonly Message[];
}

/** A session that has been found but not yet read. */
export interface SessionSource {
  id: string;
  source: 'recorded' | 'transcript';
  /** When it was last written to. */
  at: number;
  read: () => Message[];
}

/** The estimated size of a conversation, tool traffic included. */
export function tokensIn(messages: readonly Message[]): number {
  let tokens = 0;
  for (const { text, calls, results } of messages) {
    tokens += estimateTokens(text);
    for (const call of calls) tokens += estimateTokens(JSON.stringify(call.input));
    for (const result of results) tokens += estimateTokens(result.text);
  }
  return tokens;
}

/** The start of the first request. */
export function titleOf(messages: readonly Message[], runtime: Runtime): string {
  const request = messages.find(({ role, text, isSummary }) => role === 'user' && text !== '' && !isSummary);
  return clipped(maskSecrets(request?.text ?? '', runtime).text, MAX_TITLE_CHARS);
}

const LABEL = '[COMPRESSED SUMMARY: a lossy extract of an earlier conversation. Verify before acting.]';
/** With less room than this, a summary could hold little but its headings. */
export const MIN_BODY_TOKENS = 120;

/** A caller's summariser may overshoot its room, but every prompt pays to read what is stored. */
const MAX_STORED_TOKENS = 2 * MAX_SUMMARY_TOKENS;
/** The room for messages kept whole: more when they were asked for by number. */
const KEEP_SHARE = { usual: 0.35, asked: 0.75 };

/** A summary before it is labelled and checked. */
export interface Draft extends Pick<Summary, 'id' | 'scope' | 'title' | 'originalTokens'> {
  body: string;
  maxTokens: number;
}

export function maskFor(runtime: Runtime): Mask {
  return (text) => maskSecrets(text, runtime).text;
}

/** The room under the label. The default ceiling keeps a summary small enough to be added to a prompt. */
export function bodyTokensFor(originalTokens: number, settings: Settings, ratio?: number): number {
  const ceiling = ratio === undefined ? settings['compression.maxTokens'] : MAX_SUMMARY_TOKENS;
  const tokens = Math.min(ceiling, originalTokens * (ratio ?? settings['compression.targetRatio']));
  return Math.max(MIN_BODY_TOKENS, Math.floor(tokens) - estimateTokens(LABEL));
}

export function draftSession(runtime: Runtime, { id, messages }: Session, options: CompressOptions = {}): Draft {
  const { settings } = runtime;
  const originalTokens = tokensIn(messages);
  const maxTokens = bodyTokensFor(originalTokens, settings, options.ratio);
  const keep = options.keep ?? settings['compression.keepLastMessages'];
  const keepShare = options.keep === undefined ? KEEP_SHARE.usual : KEEP_SHARE.asked;
  const body = extract(messages, { maxTokens, keep, keepShare }, maskFor(runtime));
  return { id, scope: 'session', title: titleOf(messages, runtime), originalTokens, maxTokens, body };
}

/** Labels and masks a draft, whoever wrote its body, and refuses one that is empty or not smaller than its source. */
export function finishSummary(runtime: Runtime, { body, maxTokens: _maxTokens, ...draft }: Draft): Summary {
  const source = draft.scope === 'project' ? 'This project’s history' : `Session ${draft.id}`;
  const text = `${LABEL}\n${maskSecrets(body.trim(), runtime).text}`;
  const tokens = estimateTokens(text);
  if (tokens >= draft.originalTokens) {
    throw new UserError(
      `${source} has about ${draft.originalTokens} tokens. A summary of ${tokens} is not smaller, so none was stored.`,
    );
  }
  if (tokens > MAX_STORED_TOKENS) {
    throw new UserError(`A summary of ${tokens} tokens is over the limit of ${MAX_STORED_TOKENS}, so none was stored.`);
  }
  if (body.trim() === '') throw new UserError(`${source} gave an empty summary, so none was stored.`);
  return { version: 1, ...draft, text, tokens, at: runtime.now() };
}

/** Has the caller's own summariser write the body. It may send its input to a model, so it is shown no secret. */
export async function rewrittenBy(
  summariser: Summariser,
  draft: Draft,
  session: Session,
  runtime: Runtime,
): Promise<Draft> {
  const mask = maskFor(runtime);
  const messages = session.messages
    .filter(({ text }) => text !== '')
    .map(({ role, text }) => ({ role, text: mask(text) }));
  const body: unknown = await summariser({ messages, extract: mask(draft.body), maxTokens: draft.maxTokens });
  if (typeof body === 'string') return { ...draft, body };
  throw new UserError(`A summariser must return text, not ${typeof body}.`);
}
