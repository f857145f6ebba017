// Results are copied field by field, so that nothing becomes public by being added to an inner type.
import { createHash } from 'node:crypto';
import type * as Api from '../../hooks/library.d.ts';
import { rawExcerptOf } from '../artifacts/excerpt.ts';
import { fetchWithin } from '../artifacts/fetch.ts';
import { findArtifact } from '../artifacts/find.ts';
import { TERMINAL_SESSION } from '../artifacts/index-log.ts';
import { listArtifacts } from '../artifacts/list.ts';
import { searchArtifacts } from '../artifacts/search.ts';
import { numberArgument, wholeArgument } from '../cli/arguments.ts';
import { callersSessions } from '../cli/caller.ts';
import { spillOutsideHost } from '../cli/outside-host.ts';
import { readSession } from '../compression/summaries/find-sessions.ts';
import { sessionFrom } from '../compression/summaries/recorded-sessions.ts';
import { writeSummary } from '../compression/summaries/summaries.ts';
import { draftSession, finishSummary, rewrittenBy } from '../compression/summaries/summarise.ts';
import { openRuntime, type Runtime } from '../config/runtime.ts';
import { RATIO_RANGE } from '../config/schema.ts';
import { FETCH_DESCRIPTION, FETCH_SCHEMA } from '../hosts/kit/fetch-tool.ts';
import { buildContext } from '../memory/build-context.ts';
import { deleteMemory, getMemory, listMemories } from '../memory/memories.ts';
import { saveMemory } from '../memory/save-memory.ts';
import { withReader } from './stages/with-reader.ts';

/** Some models number their calls afresh in each reply, so the output is part of what an id is made from. */
function artifactIdOf(...call: unknown[]): string {
  return createHash('sha256')
    .update(JSON.stringify(call))
    .digest()
    .readUIntBE(0, 6)
    .toString(36)
    .padStart(8, '0')
    .slice(-8);
}

function reduceIn(runtime: Runtime, session: string, fetchTool?: string): Api.Spillway['reduce'] {
  return (text, { command = '', exitCode, callId } = {}) => {
    const whole: Api.Reduced = { text };
    const result = { tool: 'shell', toolName: 'reduce', subject: command, text, exitCode } as const;
    const id = callId && artifactIdOf(session, callId, command, exitCode, text);
    const warn = (warning: string): void => {
      whole.warning = warning.trim();
    };
    const spilled = spillOutsideHost(result, runtime, warn, { id: id || undefined, session, fetchTool });
    return spilled ? { text: spilled.shown, artifact: spilled.id } : whole;
  };
}

function artifactsIn(runtime: Runtime): Api.Artifacts {
  return {
    list: (filter) =>
      listArtifacts(runtime.home, filter).map(({ id, at, session, subject, exitCode, lineCount }) => {
        return { id, at, session, subject, exitCode, lineCount };
      }),
    read: (id, { lines, grep } = {}) => rawExcerptOf(findArtifact(runtime.home, id), { lines, grep }),
    async search(query, { limit, all } = {}) {
      const { hits, complete } = await searchArtifacts(runtime, query, { limit, all });
      return { hits: hits.map(({ id, line, text }) => ({ id, line, text })), complete };
    },
  };
}

function memoryIn(runtime: Runtime): Api.Memories {
  return {
    save: (key, content, options) => saveMemory(runtime, { ...options, key, content }).memory,
    get: (key) => getMemory(runtime, key),
    list: ({ query } = {}) => listMemories(runtime, { query }),
    delete: (key, { scope } = {}) => deleteMemory(runtime, key, scope),
  };
}

function contextIn(runtime: Runtime): Api.Spillway['context'] {
  return (query, options = {}) => {
    if (options.budget !== undefined) wholeArgument('budget', String(options.budget), 1);
    const { renderedText, tokens, items } = buildContext(runtime, query, options);
    return { renderedText, tokens, items: items.map(({ id, kind, score, text }) => ({ id, kind, score, text })) };
  };
}

function compressIn(runtime: Runtime): Api.Spillway['compress'] {
  return async (given, { ratio, keep, summariser } = {}) => {
    if (ratio !== undefined) numberArgument('ratio', String(ratio), ...RATIO_RANGE);
    if (keep !== undefined) wholeArgument('keep', String(keep), 0);
    const session =
      typeof given === 'string' ? readSession(withReader(runtime, 'claude-code'), given) : sessionFrom(given);
    const draft = draftSession(runtime, session, { ratio, keep });
    const summary = finishSummary(runtime, summariser ? await rewrittenBy(summariser, draft, session, runtime) : draft);
    writeSummary(runtime, summary);
    const { id, text, tokens, originalTokens } = summary;
    return { id, text, tokens, originalTokens };
  };
}

export const openSpillway: typeof Api.openSpillway = (options = {}) => {
  const { cwd = process.cwd(), env = process.env, namespace, fetchTool } = options;
  const runtime = openRuntime(cwd, env, namespace?.trim() ? { namespace: namespace.trim() } : {});
  const session = options.session || (callersSessions(env)[0] ?? `${TERMINAL_SESSION}library-${runtime.project.key}`);
  return {
    warnings: runtime.warnings,
    reduce: reduceIn(runtime, session, fetchTool),
    fetch: {
      description: FETCH_DESCRIPTION,
      inputSchema: { ...FETCH_SCHEMA, type: 'object' },
      run: async (input) => (await fetchWithin(runtime, { sessions: [session] }, input)).text,
    },
    artifacts: artifactsIn(runtime),
    memory: memoryIn(runtime),
    context: contextIn(runtime),
    compress: compressIn(runtime),
  };
};
