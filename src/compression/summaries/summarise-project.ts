import { basename } from 'node:path';
import { total } from '../../core/lists.ts';
import { dayOf } from '../../core/time.ts';
import { estimateTokens } from '../../core/token-estimate.ts';
import { UserError } from '../../core/user-error.ts';
import type { SessionRuntime } from '../../sessions/reader.ts';
import { extract } from './extract.ts';
import { projectSessions } from './find-sessions.ts';
import { bodyTokensFor, type Draft, MIN_BODY_TOKENS, maskFor, tokensIn } from './summarise.ts';

/** More sessions than this in the usual room leave each too little to say what it was about. `--ratio` makes room. */
const MAX_SESSIONS = { usual: 6, withRatio: 50 };

/** A short extract of each of the project's latest sessions, oldest first. */
export function draftProject(runtime: SessionRuntime, ratio?: number): Draft {
  const all = projectSessions(runtime);
  const sessions = all
    .slice(0, ratio === undefined ? MAX_SESSIONS.usual : MAX_SESSIONS.withRatio)
    .map(({ id, at, read }) => ({ heading: `## Session ${id}, ${dayOf(at)}`, messages: read() }))
    .map((session) => ({ ...session, tokens: tokensIn(session.messages) }));
  const originalTokens = total(sessions, ({ tokens }) => tokens);
  if (originalTokens === 0) {
    throw new UserError(
      'This project has no sessions yet. Work in it with Claude Code, or use `spillway session append`.',
    );
  }
  const maxTokens = bodyTokensFor(originalTokens, runtime.settings, ratio);
  const parts: string[] = [];
  let room = maxTokens;
  // The newest goes last, so that it gets whatever room the others leave.
  for (const [done, { heading, messages }] of sessions.toReversed().entries()) {
    const share = Math.max(MIN_BODY_TOKENS / 2, room / (sessions.length - done) - estimateTokens(heading));
    const body = extract(messages, { maxTokens: share, keep: 0, keepShare: 0 }, maskFor(runtime));
    if (body === '') continue;
    parts.push(`${heading}\n${body}`);
    room -= estimateTokens(`${heading}\n${body}\n`);
  }
  const title = `${basename(runtime.project.root)}: the latest ${sessions.length} of ${all.length} sessions`;
  return { id: 'project', scope: 'project', title, originalTokens, maxTokens, body: parts.join('\n\n') };
}
