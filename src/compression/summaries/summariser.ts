import type { Runtime } from '../../config/runtime.ts';
import { UserError } from '../../core/user-error.ts';
import type { Session } from './session.ts';
import { type Draft, maskFor } from './summarise.ts';

type Summariser = (request: {
  messages: { role: 'user' | 'assistant'; text: string }[];
  extract: string;
  maxTokens: number;
}) => string | Promise<string>;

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
