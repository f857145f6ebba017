import { noteAncestry } from '../../artifacts/ancestry.ts';
import type { Runtime } from '../../config/runtime.ts';
import type { Origin } from '../../core/events.ts';
import type { HostCall } from '../../core/host.ts';
import { MAX_CONTEXT_CHARS } from '../../core/limits.ts';
import { atSessionEnd } from '../kit/command-hooks/exchanges.ts';
import { contextFrom, type SessionStep } from '../kit/in-process.ts';
import type { RunContext } from './api.ts';
import { type Host, originOf } from './host.ts';
import { isDenied } from './policy.ts';
import { marked, quotesStoredPage } from './untrusted.ts';

function exchangeFor(host: Host, step: SessionStep, context: RunContext, maxContextChars: number): HostCall<Runtime> {
  const origin = originOf(host, context);
  const can = { rewrite: 'none', replace: false, maxContextChars } as const;
  const { event, reply } = contextFrom({ ...step, origin, can }, (notice) => host.api.logger.info(notice));
  return {
    event,
    reply(decision, runtime) {
      const added = reply(decision, runtime);
      if (typeof added !== 'string') return added;
      // The host masks results, and would not look at one that is recalled into a prompt.
      const text = (added.includes('[spillway recall') && host.modules?.redact(added)) || added;
      return quotesStoredPage(text, runtime.home, origin.session) ? marked(text) : text;
    },
  };
}

/** OpenClaw carries a history into a session with a new id when it forks one, and at some compactions. */
function ancestryTask(origin: Origin, messages: readonly { timestamp?: number }[]): HostCall<Runtime> {
  const passages = messages.map((content, at) => ({ content, since: messages[at - 1]?.timestamp ?? 0 }));
  return { task: 'fork', origin, run: ({ home }) => noteAncestry(home, origin.session, passages) };
}

export function followSessions(host: Host): void {
  const { api } = host;
  const tell = (step: SessionStep, context: RunContext, room = MAX_CONTEXT_CHARS): Promise<unknown> =>
    host.ask(() => exchangeFor(host, step, context, room));

  api.on('before_prompt_build', async ({ prompt, currentUserMessage: text = prompt, messages = [] }, context) => {
    await host.ask(() => ancestryTask(originOf(host, context), messages));
    // What we add lasts for one turn, so each turn is a new context. What every turn gets goes where it can be cached.
    const appendSystemContext = await tell({ kind: 'session-start', source: 'startup' }, context);
    const step: SessionStep = { kind: 'prompt', text, denies: ({ tool }) => isDenied(api, context, tool) };
    const appendContext = context.trigger === 'user' ? await tell(step, context) : undefined;
    return { appendSystemContext, appendContext };
  });
  // Nothing can be added at these two. They need no permission, so the store is pruned even where prompts are closed.
  api.on('session_start', (_event, context) => tell({ kind: 'session-start', source: 'resume' }, context, 0));
  api.on('session_end', ({ reason }, context) =>
    host.ask(() => {
      const origin = originOf(host, context);
      return atSessionEnd({ origin: reason === 'deleted' ? { ...origin, hostCopies: [] } : origin });
    }),
  );
}
