import { existsSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod/mini';
import type { TokenCounts } from '../../../core/usage.ts';
import { recordDeferral, recordLongerLifetime, recordTurn } from '../../../cost/record-levers.ts';
import { noteToolUse, toolsToDefer } from '../../../prompt-cache/defer-tools.ts';
import { countExpiry, takesTheHour } from '../../../prompt-cache/lifetime.ts';
import { chargePing, pingDueAt } from '../../../prompt-cache/live-pings.ts';
import { loadToolHistory, saveToolHistory, withFirstLoad } from '../../../prompt-cache/tool-history.ts';
import { readDerived, writeAtomically } from '../../../store/files.ts';
import { sessionFolder } from '../../../store/layout.ts';
import type { ModelUsage, TaskHandler } from '../mod/protocol.ts';
import { DEFERRABLE_TOOLS, LOAD_TOOL } from '../prefix.ts';
import { reader } from '../transcript.ts';
import { toCounts } from '../usage-row.ts';
import { readLiveSession, withOwnTranscript } from './live-session.ts';

const expiriesSchema = z.object({ version: z.literal(1), expiries: z.number() });
const MOVED = 'Pauses keep outlasting the 5-minute cache, so this session now uses the 1-hour one.';

export const chooseDeferred: TaskHandler<'defer'> = (runtime, _origin, { hostVersion }) => {
  const { settings, now } = runtime;
  if (!settings['promptCache.deferTools']) return { tools: [] };
  const history = loadToolHistory(runtime, reader);
  return { tools: toolsToDefer(Object.keys(DEFERRABLE_TOOLS), history, { now: now(), hostVersion }, settings) };
};

export const creditDeferred: TaskHandler<'deferred'> = (runtime, origin, { tools }) => {
  recordDeferral(runtime, origin, Object.fromEntries(tools.map((tool) => [tool, DEFERRABLE_TOOLS[tool] ?? 0])));
  return {};
};

export const noteUse: TaskHandler<'used'> = (runtime, _origin, { tool }) => {
  saveToolHistory(runtime, reader, noteToolUse(loadToolHistory(runtime, reader), tool, runtime.now()));
  return {};
};

export const watchFirstLoad: TaskHandler<'loaded'> = (runtime, origin, { hostVersion }) => {
  const requests = readLiveSession(runtime, origin)?.requests ?? [];
  const history = withFirstLoad(loadToolHistory(runtime, reader), requests, { loadTool: LOAD_TOOL, hostVersion });
  if (history) saveToolHistory(runtime, reader, history);
  return { isSeen: history !== undefined };
};

export const nextPing: TaskHandler<'ping'> = (runtime, origin, question) => {
  const live = readLiveSession(runtime, origin);
  return { at: live && pingDueAt(runtime, live.origin, live.requests, question), model: live?.model };
};

/** A mod is told of the 1-hour writes beside the other counts, where a transcript has them in `cache_creation`. */
const countsOf = (usage: ModelUsage): TokenCounts => toCounts({ ...usage, cache_creation: usage });

/** With `--no-session-persistence` the ledger is the only record of what a session cost. */
export const noteTurn: TaskHandler<'turn'> = (runtime, origin, usage) => {
  if (!existsSync(origin.transcript ?? '')) recordTurn(runtime, { ...origin, model: usage.model }, countsOf(usage));
  return {};
};

export const notePinged: TaskHandler<'pinged'> = (runtime, origin, { usage, model }) => {
  chargePing(runtime, { ...withOwnTranscript(origin), model }, countsOf(usage));
  return {};
};

/** The count is kept on disk, so that a resumed session stays on the hour. */
export const notePause: TaskHandler<'paused'> = (runtime, origin, pause) => {
  const { home, settings } = runtime;
  const path = join(sessionFolder(home, origin.session), 'expiries.json');
  const before = readDerived(path, expiriesSchema)?.expiries ?? 0;
  const expiries = countExpiry(before, pause);
  if (expiries > before) writeAtomically(path, JSON.stringify({ version: 1, expiries }));
  if (!takesTheHour(expiries, pause, settings)) return { takesTheHour: false };
  recordLongerLifetime(runtime, origin);
  const isNews = settings.showActivity && !takesTheHour(before, pause, settings);
  return { takesTheHour: true, notice: isNews ? MOVED : undefined };
};
