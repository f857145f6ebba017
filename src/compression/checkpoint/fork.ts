import { fenced, paragraphs } from '../../core/markdown.ts';
import { type Situation, userTextOf } from '../situation.ts';
import { storeCheckpoint } from './compose.ts';
import { asList, itemsOf, ownPart, parseCheckpoint, type Sections } from './document.ts';
import { describeProblems, guardCheckpoint, type Problem } from './guard.ts';
import { candidateOf, matchesOf, reverses } from './item-match.ts';
import { manifestRows, measureOptionsOf } from './manifest.ts';
import { type Checkpoint, MAX_CHECKPOINT_BYTES, writeCheckpoint } from './store.ts';
import { checkpointTemplate } from './template.ts';

const MAX_CORRECTIONS = 2;
const PUT_BACK = '(put back by Spillway)';

export function forkPrompt(situation: Situation): string {
  return paragraphs(
    'This conversation is about to be compacted. Write its checkpoint now, and reply with nothing else. You have no tools. Do not go on with the task, and count a call that has no result above as not done.',
    checkpointTemplate(situation),
  );
}

/** Undoes what the guard objected to, once the writer has had its chances. */
function repaired(
  sections: Sections,
  problems: readonly Problem[],
  { owed }: Situation,
  missing: readonly string[],
): Sections {
  const named = (...kinds: Problem['kind'][]): string[] =>
    problems.filter(({ kind }) => kinds.includes(kind)).map(({ item }) => item);
  const isReversal = (item: string): boolean =>
    named('reversed').some((rule) => matchesOf(rule, [candidateOf(item)]).length > 0 && reverses(item, rule));
  const rules = itemsOf(sections.rules).filter((item) => !isReversal(item));
  const open = itemsOf(sections.open).filter((item) => !named('unquoted', 'misquoted').includes(item));
  const lost = guardCheckpoint({ ...sections, rules: asList(rules), open: asList(open) }, owed).map(({ item }) => item);
  const putBack = (items: readonly string[]): string[] =>
    items.filter((item) => lost.includes(item)).map((item) => `${item.replace(` ${PUT_BACK}`, '')} ${PUT_BACK}`);
  const rows = itemsOf(sections.manifest).filter((row) => !missing.includes(row));
  return {
    ...sections,
    rules: problems.length > 0 ? asList([...putBack(owed.rules), ...rules]) : sections.rules,
    open: problems.length > 0 ? asList([...open, ...putBack(owed.open)]) : ownPart(sections.open),
    manifest: paragraphs(
      asList(rows),
      missing.length > 0 && `Rows removed, as their targets do not exist: ${missing.length}.`,
    ),
  };
}

export interface ForkReply {
  text?: string;
  /** Why there is no text. */
  reason?: string;
  attempt: number;
}

/**
 * Puts a fork's checkpoint in the place of the model-free one, repaired where it fails the checks. While corrections are
 * left, it also gives the prompt for one: a plain completion, since a new fork would see only the summary.
 */
export function reviewFork(situation: Situation, standIn: Checkpoint, reply: ForkReply): { correction?: string } {
  const { runtime, owed } = situation;
  const { text = '', attempt } = reply;
  const { sections } = parseCheckpoint(text.length <= MAX_CHECKPOINT_BYTES / 2 ? text : '');
  const problems = guardCheckpoint(sections, owed, userTextOf(situation));
  if (problems.some(({ kind }) => kind === 'section')) {
    const fallback = reply.reason ?? 'the reply was not a checkpoint';
    if (attempt === 1)
      writeCheckpoint(runtime, situation.origin, standIn.path, { ...standIn, header: { ...standIn.header, fallback } });
    return {};
  }
  const rows = manifestRows(sections.manifest, measureOptionsOf(standIn, runtime));
  const missing = rows.filter(({ status }) => status === 'missing').map((row) => row.text);
  const facts = { writer: 'fork', trigger: standIn.header.trigger ?? '', attempts: String(attempt) };
  storeCheckpoint(situation, { sections: repaired(sections, problems, situation, missing), facts, path: standIn.path });
  if (problems.length + missing.length === 0 || attempt > MAX_CORRECTIONS) return {};
  const correction = paragraphs(
    'The checkpoint below was refused. Reply with the whole of it, corrected, and with nothing else.',
    describeProblems(problems),
    missing.length > 0 && `These targets do not exist. Mend or remove each row:\n${asList(missing)}`,
    problems.length > 0 && `In full, it must account for:\n${asList([...owed.rules, ...owed.open])}`,
    fenced(text),
  );
  return { correction };
}
