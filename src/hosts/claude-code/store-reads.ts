import { basename } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { readIntactArtifact } from '../../artifacts/artifact-file.ts';
import { fetchReads } from '../../artifacts/fetch.ts';
import { type ArtifactInfo, commandOf } from '../../artifacts/index-log.ts';
import { settleFork } from '../../artifacts/lineage.ts';
import { idsShownBy, ownCommandRead, withoutOwnCalls } from '../../artifacts/own-read.ts';
import { sessionReach } from '../../artifacts/reach.ts';
import { namesArtifactFile } from '../../artifacts/store-names.ts';
import type { Runtime } from '../../config/runtime.ts';
import type { Origin } from '../../core/events.ts';
import { artifactsFolder } from '../../store/layout.ts';
import { denyRulesChangedAt } from './command-hooks.ts';
import type { CheckQuestion } from './mod/engine.ts';
import type { Answer } from './mod/protocol.ts';

/** The client writes its transcript about ten times a second. */
const FORK_WAIT = { tries: 10, everyMs: 100 };

interface StoreRead {
  /** Those of the session that the call may read, whatever was denied before. */
  artifacts: ArtifactInfo[];
  /** Set where we can vouch for the read: the command line that is left to judge, or `echo` if nothing is. */
  rest?: string;
}

function storeRead({ home }: Runtime, { session }: Origin, { tool, input }: CheckQuestion): StoreRead {
  const named = (id: unknown): ArtifactInfo[] =>
    fetchReads(home, { sessions: sessionReach({ home }, session).sessions }, { id });
  const { command, file_path, path } = input;
  if (tool === 'Read' || tool === 'Grep') {
    const file = tool === 'Read' ? file_path : path;
    const artifacts = namesArtifactFile(file, artifactsFolder(home)) ? named(basename(String(file), '.json')) : [];
    return { artifacts, rest: artifacts.length > 0 ? 'echo' : undefined };
  }
  const line = typeof command === 'string' ? command : '';
  if (ownCommandRead(tool, line) !== 'fetch-back') return { artifacts: [] };
  if (!line) return { artifacts: named(input.id) };
  return { artifacts: named(idsShownBy(line)), rest: tool === 'Bash' ? withoutOwnCalls(line) : undefined };
}

const readOf = (file_path: string): CheckQuestion => ({ tool: 'Read', input: { file_path } });

/** The client leaves the files that a rule denies out of a search. Each hit is a path, or starts with one. */
function filesQuotedBy(home: string, id: string): string[] {
  const lines = readIntactArtifact(home, id)?.lines ?? [];
  return [...new Set(lines.flatMap((line) => /^(?:[A-Z]:)?[^:]{1,300}(?=:|(?<=^\S+)$)/.exec(line)?.[0] ?? []))];
}

/** The calls that would get an artifact's text anew. A rule that denies one of them holds for the artifact too. */
function callsBehind(home: string, info: ArtifactInfo): CheckQuestion[] {
  const { id, tool, subject } = info;
  if (['Bash', 'PowerShell', 'run'].includes(tool))
    return [{ tool: tool === 'run' ? 'Bash' : tool, input: { command: commandOf(info) } }];
  if (/^(?:Read|Write|\w*Edit)$/.test(tool)) return [readOf(subject)];
  const search = { tool, input: { pattern: subject, path: / (\S+)$/.exec(subject)?.[1] } };
  if (tool === 'Glob') return [search];
  if (tool === 'Grep') return [search, ...filesQuotedBy(home, id).map(readOf)];
  if (tool === 'WebFetch') return [{ tool, input: { url: subject, prompt: '' } }];
  return tool.startsWith('mcp__') ? [{ tool, input: {} }] : [];
}

/** For the mod, which has the client judge each of these calls. A fork's parent is found first, or it would go unjudged. */
export async function describeStoreRead(
  runtime: Runtime,
  origin: Origin,
  question: CheckQuestion,
): Promise<Answer<'storeRead'>> {
  // A question with no input comes at a prompt, before which a fork has no transcript to wait for.
  const tries = Object.keys(question.input).length > 0 ? FORK_WAIT.tries : 0;
  for (let tried = 0; !settleFork(runtime.home, origin.session) && tried < tries; tried++)
    await sleep(FORK_WAIT.everyMs);
  const { artifacts, rest } = storeRead(runtime, origin, question);
  const denied = new Set(sessionReach(runtime, origin.session).denied);
  const reads = artifacts.map((info) => ({
    id: info.id,
    calls: callsBehind(runtime.home, info),
    isDenied: denied.has(info.id),
  }));
  return { rest, reads };
}

/** For a command hook, which cannot have a call judged. So the user is asked where a deny rule is newer than a text. */
export function decisionOnRead(
  runtime: Runtime,
  origin: Origin,
  question: CheckQuestion,
  root: string,
): 'allow' | 'ask' | undefined {
  settleFork(runtime.home, origin.session);
  const { artifacts, rest } = storeRead(runtime, origin, question);
  const changedAt = denyRulesChangedAt(runtime.env, root);
  if (artifacts.some(({ at }) => at < changedAt)) return 'ask';
  return rest === 'echo' ? 'allow' : undefined;
}
