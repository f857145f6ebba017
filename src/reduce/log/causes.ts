import { groupedBy } from '../../core/lists.ts';
import { indentOf, isBlank, type Line, windowOf } from '../line.ts';
import { bothEnds, firstOfEach, fromBothEnds, inTurns } from '../lists.ts';
import { type IsShown, MAX_PICKS, type Pick, picksOf, type Tally } from '../plan.ts';
import { partsOf, withoutListings } from './block-parts.ts';
import { type Block, fullNameOf, isTimestamped, nameOf } from './blocks.ts';
import { type Failure, failuresIn, messageKindOf, sayingOf } from './failures.ts';

const DETAIL_WIDTH_CHARS = 600;
/** A cause must be cheap when there are many, and its lines are shown at full width once it is detailed. */
const BRIEF_WIDTH_CHARS = 240;
const MAX_DETAILED = 100;
const MAX_CONTEXT_PICKS = 200;
/** The causes that are shown in full before the rest are even mentioned. */
const LEADING_CAUSES = 2;
/** Messages of one kind that differ in a name or a value: past this many, they wait for every other cause. */
const CAUSES_PER_KIND = 8;
const LOGGED_PER_KIND = 3;
const MAX_FILLED_BLOCKS = 4;
const VERDICT = /FAIL|[✗✘✕✖●]|not ok/;
/** In YAML, the text follows on the next lines. */
const OPENS_A_TEXT = /: \|-?$/;
const ASSERTION = /assert/i;
const MORE_REMARK = 'not every failure is shown in full; one can be asked for by name (--failure)';

/** The failures whose messages say the same. */
type Cause = Failure[];

interface CausePlan {
  picks: Pick[];
  /** The reports of the first few causes. */
  leading: Block[];
  remark: (isShown: IsShown) => string | undefined;
}

function firstOf(cause: Cause): Failure {
  return cause[0] as Failure;
}

function isLogged({ fullest }: Failure): boolean {
  return isTimestamped(fullest.header) && !VERDICT.test(windowOf(fullest.header.text));
}

/**
 * A verdict comes before an error that was merely printed, which a test may well have expected. Of verdicts, a lone
 * assertion says least about the other failures.
 */
function rankOf(cause: Cause): number {
  const { fullest, message } = firstOf(cause);
  if (isLogged(firstOf(cause))) return 3;
  if (fullest.header.role !== 'failure' && !VERDICT.test(windowOf(fullest.header.text))) return 2;
  return cause.length === 1 && ASSERTION.test(windowOf(message[0]?.text ?? '')) ? 1 : 0;
}

/** The causes to show, best first: within each rank, one of every kind before a second of any. */
function ranked(kinds: readonly Cause[][]): { cause: Cause; kind: Cause[] }[] {
  // A compiler's first error and a script's last are the likeliest to matter.
  const lists = fromBothEnds(kinds).map((kind) => {
    const most = isLogged(firstOf(kind[0] as Cause)) ? LOGGED_PER_KIND : CAUSES_PER_KIND;
    const commonestFirst = kind.toSorted((a, b) => b.length - a.length);
    return commonestFirst.slice(0, most).map((cause) => ({ cause, kind: commonestFirst, rank: rankOf(cause) }));
  });
  return inTurns(lists, MAX_PICKS).sort((a, b) => a.rank - b.rank);
}

/** Some runners repeat their failures at the end, and a repeat is not another failure. */
function countOf(cause: Cause): number {
  const names = new Set(cause.map(({ fullest }) => fullNameOf(fullest)));
  return cause.length === 2 * names.size && !isLogged(firstOf(cause)) ? names.size : cause.length;
}

/** A kind with too many causes to show gives its total on one of them, if possible one with no count of its own. */
function causeTally(cause: Cause, kind: readonly Cause[], line: Line): Tally | undefined {
  const canBear = (each: Cause, at: number): boolean => countOf(each) === 1 || at === CAUSES_PER_KIND - 1;
  if (kind.length > CAUSES_PER_KIND && cause === kind.find(canBear)) {
    return { count: kind.reduce((sum, each) => sum + countOf(each), 0), areSame: false, line };
  }
  const count = countOf(cause);
  return count > 1 ? { count, areSame: true, line } : undefined;
}

/** A cause at its shortest: one failure's name and the start of its message. Then the rest, and the nearest project frame. */
function briefPicks(cause: Cause, kind: readonly Cause[]): { mention: Pick; explanation: Pick } {
  const { fullest, message } = firstOf(cause);
  const said = bothEnds(message, 3, 1);
  const isRunOn = (line: Line, above?: Line): boolean =>
    above?.number === line.number - 1 && (OPENS_A_TEXT.test(above.text) || (!line.role && indentOf(line) === 0));
  // The first line of a traceback, or of an error with a long diff, may be all boilerplate.
  const opening = said.filter((line, at) => at === 0 || line.role === 'error' || isRunOn(line, said[at - 1]));
  const frames = fullest.body.filter(({ role }) => role === 'frame');
  const frame = frames.find(({ number }) => number > (opening.at(-1)?.number ?? 0)) ?? frames.at(-1);
  const tally = causeTally(cause, kind, opening.at(-1) as Line);
  const mention: Pick = { purpose: 'causes', lines: [...nameOf(fullest), ...opening], width: BRIEF_WIDTH_CHARS, tally };
  const lines = frame ? [...said, frame] : said;
  return { mention, explanation: { purpose: 'details', lines, width: BRIEF_WIDTH_CHARS, needs: mention } };
}

/** The last report that is one line: closing lists are the fullest, and need no gaps between their entries. */
function namePick({ reports, fullest }: Failure): Pick {
  const listed = reports.findLast(({ body }) => body.every(isBlank));
  return { purpose: 'names', lines: nameOf(listed ?? fullest), width: BRIEF_WIDTH_CHARS };
}

function detailsOf({ reports, fullest }: Failure): { core: Pick; context: Pick[] } {
  const told = reports
    .map((block) => ({ block, ...partsOf(block) }))
    .filter(({ block, core }) => core.length > 0 || block === fullest);
  const lines = told.flatMap(({ block, core }) => [...nameOf(block), ...core]);
  const core: Pick = { purpose: 'details', lines, width: DETAIL_WIDTH_CHARS };
  const context = told.flatMap((parts) => picksOf('context', parts.context));
  return { core, context: context.map((pick) => ({ ...pick, needs: core })) };
}

/** Errors that a long block swallowed, one of each kind and the latest first. */
function buriedErrors(blocks: readonly Block[]): Pick[] {
  const errors = blocks
    .flatMap(({ body }) => withoutListings(body).filter(({ role }) => role === 'error' || role === 'failure'))
    .slice(-MAX_PICKS);
  return picksOf('details', firstOfEach(errors.reverse(), messageKindOf), BRIEF_WIDTH_CHARS);
}

/** Shows each distinct cause once, then explains them, and only then names the other failures that share one. */
export function planCauses(blocks: readonly Block[]): CausePlan {
  const failures = failuresIn(blocks);
  const explained = failures.filter(({ message }) => message.length > 0);
  const causes = groupedBy(explained, ({ message }) => message.map(({ text }) => sayingOf(text)).join('\n')).values();
  const kinds = [...groupedBy(causes, (cause) => messageKindOf(firstOf(cause).message[0] as Line)).values()];
  const best = ranked(kinds);
  const briefs = best.map(({ cause, kind }) => briefPicks(cause, kind));
  const mentions = briefs.map(({ mention }) => mention);
  const examples = new Set(best.map(({ cause }) => firstOf(cause)));

  const isRepeat = (failure: Failure): boolean => !examples.has(failure) && !isLogged(failure);
  const repeatsByKind = kinds.map((kind) => inTurns(kind, MAX_PICKS).filter(isRepeat));
  const repeats = firstOfEach(inTurns(repeatsByKind, MAX_PICKS), ({ fullest }) => fullNameOf(fullest));
  const bare = failures.filter(({ message }) => message.length === 0);
  const unexplained = firstOfEach(bare, ({ fullest }) => sayingOf(fullest.header.text));
  const detailed = [...examples, ...unexplained].slice(0, MAX_DETAILED);
  const details = detailed.map(detailsOf);
  const cores = details.map(({ core }) => core);
  const seconds = repeats
    .slice(0, MAX_DETAILED)
    .map((failure): Pick => ({ ...detailsOf(failure).core, purpose: 'context' }));
  return {
    picks: [
      ...mentions.slice(0, LEADING_CAUSES),
      ...cores.slice(0, LEADING_CAUSES).map((core): Pick => ({ ...core, purpose: 'causes' })),
      ...mentions.slice(LEADING_CAUSES),
      ...briefs.map(({ explanation }) => explanation),
      ...inTurns([cores, buriedErrors(blocks)], MAX_PICKS),
      ...inTurns([repeats, unexplained], MAX_PICKS).map(namePick),
      ...inTurns([seconds, ...details.map(({ context }) => context)], MAX_CONTEXT_PICKS),
    ],
    leading: detailed.slice(0, MAX_FILLED_BLOCKS).map(({ fullest }) => fullest),
    remark: (isShown) =>
      explained.some((failure) => !isLogged(failure) && !isShown(failure.message[0] as Line)) ? MORE_REMARK : undefined,
  };
}
