import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { readIntactArtifact } from '../../artifacts/artifact-file.ts';
import { type ArtifactInfo, artifactInfoSchema, CONVERSATION_RULE, INDEX_FILE } from '../../artifacts/index-log.ts';
import { deniedIn } from '../../artifacts/reach.ts';
import { type ArtifactSource, sourceOf } from '../../artifacts/source.ts';
import { isFailureLine } from '../../reduce/failure-line.ts';
import { matcherOf } from '../../search/matcher.ts';
import { passagesOf } from '../../search/passages.ts';
import { ifPresent, parseRecord } from '../../store/files.ts';
import { sessionFolder } from '../../store/layout.ts';
import type { FollowUp } from './follow-up.ts';

/** A follow-up is about something recent, and the user is waiting. `search` reaches the rest. */
const LATEST_ARTIFACTS = 30;
/** A question with no reference and no name in it can only be about what has just been seen. */
const JUST_SEEN = 2;
const MAX_OPENED_CHARS = 200_000;
const MAX_OPENED = 8;

export function hasFailed({ exitCode, summary }: ArtifactInfo): boolean {
  return Boolean(exitCode) || summary.some(isFailureLine);
}

function latestArtifacts(home: string, session: string, count: number): ArtifactInfo[] {
  const index = ifPresent(() => readFileSync(join(sessionFolder(home, session), INDEX_FILE), 'utf8')) ?? '';
  const rows = index.split('\n').filter(Boolean).slice(-count);
  const denied = deniedIn(home, session);
  const infos = rows
    .flatMap((row) => parseRecord(row, artifactInfoSchema) ?? [])
    .filter(({ id, rule }) => rule !== CONVERSATION_RULE && !denied.includes(id));
  return [...new Map(infos.map((info) => [info.id, info])).values()].reverse().sort((a, b) => b.at - a.at);
}

/** The session's artifacts that are worth opening for a follow-up, going by their commands and key lines; newest first. */
export function recallCandidates(home: string, session: string, followUp: FollowUp): ArtifactSource[] {
  const { terms, refersBack, wantsFailure } = followUp;
  const isPointed = refersBack || terms.some(({ kind }) => kind === 'name');
  const infos = latestArtifacts(home, session, isPointed ? LATEST_ARTIFACTS : JUST_SEEN);
  const headlines = passagesOf(infos.map(({ tool, subject, summary }) => [tool, subject, ...summary].join(' ')));
  const holders = (isPointed ? terms : []).map(
    (term) => new Set(Array.from(matcherOf(term)(headlines).keys(), (at) => headlines.lines[at])),
  );
  const ranked = infos
    .map((info, at) => {
      const held = holders.reduce((sum, lines) => sum + (lines.has(at + 1) ? 1 / lines.size : 0), 0);
      return { info, at, score: held + Number(wantsFailure && hasFailed(info)) + 1 / (at + 2) };
    })
    .sort((a, b) => b.score - a.score);
  const opened: { at: number; source: ArtifactSource }[] = [];
  let chars = 0;
  for (const { info, at } of ranked) {
    if (opened.length === MAX_OPENED || chars > MAX_OPENED_CHARS) break;
    const artifact = isPointed || info.chars <= MAX_OPENED_CHARS ? readIntactArtifact(home, info.id) : undefined;
    if (!artifact) continue;
    chars += artifact.chars;
    opened.push({ at, source: sourceOf(artifact, `${artifact.lineCount} lines`) });
  }
  return opened.sort((a, b) => a.at - b.at).map(({ source }) => source);
}
