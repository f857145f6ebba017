import type { Origin } from '../../core/events.ts';
import { shortFigure } from '../../core/figures.ts';
import { fenced, paragraphs } from '../../core/markdown.ts';
import { HOUR_MS } from '../../core/time.ts';
import type { Message } from '../../sessions/message.ts';
import type { SessionRuntime } from '../../sessions/reader.ts';
import { readDialogue, readSession } from '../dialogue.ts';
import { readState } from '../session-state.ts';
import { asList } from './document.ts';
import { describeSkipped, type ManifestRow, measureOptionsOf } from './manifest.ts';
import { measureInContext } from './notice.ts';
import { readProfile } from './profile.ts';
import { type Checkpoint, checkpointPaths, findCheckpoint, readCheckpoint } from './store.ts';
import { gitFacts } from './workspace.ts';

const STALE_MS = 12 * HOUR_MS;
const FRESH_TURNS = 2;

interface RehydrateRequest {
  wanted?: string;
  budget?: number;
  /** Started by `autoRehydrate`, which asks nothing. */
  isUnasked?: boolean;
}

function reasonsToAsk(
  { header, path }: Checkpoint,
  runtime: SessionRuntime,
  origin: Origin,
  context: readonly Message[],
): string[] {
  const isFresh = context.filter(({ typed }) => typed?.some(({ source }) => source === 'prompt')).length <= FRESH_TURNS;
  const isSameProject = !header.project || checkpointPaths(runtime, true).includes(path);
  return [
    header.session !== origin.session && 'it is from another session',
    !isSameProject && header.cwd !== origin.cwd && `it is from another project (${header.project})`,
    runtime.now() - Date.parse(header.time ?? '') > STALE_MS && 'it is over 12 hours old',
    !isFresh && 'this context was not just compacted',
  ].filter((reason) => reason !== false);
}

function stepOf({ read, text }: ManifestRow): string {
  return read ? `read ${read.path}, lines ${read.lines.join('-')}` : text;
}

/** The instructions that take an agent from a summary back to work. Nothing in the manifest is read or run for it. */
export function rehydrationPlan(runtime: SessionRuntime, origin: Origin, request: RehydrateRequest): string {
  const own = request.wanted === undefined ? readState(runtime.home, origin.session).checkpoint : undefined;
  if (!own && request.wanted === undefined && checkpointPaths(runtime).length === 0)
    return "There is no checkpoint. Offer to rebuild the context from the project's state files and git log.";
  const checkpoint = own ? readCheckpoint(own) : findCheckpoint(runtime, request.wanted);
  const transcript = readSession(runtime, origin);
  const messages = readDialogue(runtime, origin, transcript);
  const context = messages.slice(messages.findLastIndex(({ isSummary }) => isSummary) + 1);
  const marker = `Rehydrated from ${checkpoint.id}.`;
  if (context.some(({ role, text }) => role === 'assistant' && text.includes(marker)))
    return `Checkpoint ${checkpoint.id} is already in this context. Say so, and do nothing else.`;

  const measurement = measureInContext(runtime, transcript, checkpoint, request);
  const steps = measurement.rows.filter(({ status }) => status === 'planned').map(stepOf);
  const reasons = request.isUnasked ? [] : reasonsToAsk(checkpoint, runtime, origin, context);
  const { commit, writer } = checkpoint.header;
  const head = commit && gitFacts(measureOptionsOf(checkpoint, runtime).root, runtime.env)?.commit;
  return paragraphs(
    reasons.length > 0 && `Ask the user before you use this checkpoint: ${reasons.join('; ')}.`,
    fenced(checkpoint.text.trimEnd()),
    writer === 'model-free'
      ? 'No model wrote this checkpoint, so check it against the summary. Files on disk beat both.'
      : 'Its rules and questions beat the summary, except for what happened after it was written. Files on disk beat both.',
    head && head !== commit && `HEAD has moved from ${commit} to ${head}. Say so.`,
    steps.length > 0 &&
      `Load these in order, about ${shortFigure(measurement.tokens)} tokens in all:\n${asList(steps)}`,
    describeSkipped(measurement).join('\n'),
    readProfile(runtime.home).rehydrate,
    `Then report the rules, the open questions under their numbers, and what you read and skipped. End with the line "${marker}" Start no work unless the user asked you to.`,
  );
}
