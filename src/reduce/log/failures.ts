import { groupedBy } from '../../core/lists.ts';
import { charsIn, isBlank, type Line, windowOf } from '../line.ts';
import { inTurns, smallestFirst } from '../lists.ts';
import { type IsShown, MAX_PICKS, type Pick, type Purse } from '../plan.ts';
import { templateOf } from '../template.ts';
import { partsOf } from './block-parts.ts';
import { type Block, isTimestamped, nameOf } from './blocks.ts';
import type { Capture } from './classify.ts';
import { messageKindOf } from './warnings.ts';

const FAILURE_WIDTH_CHARS = 600;
/** A name must be cheap when there are many, and its line is shown at full width once it is detailed. */
const NAME_WIDTH_CHARS = 240;
const MAX_DETAILED = 150;
const FIRST_DETAILS = 2;
const MAX_CONTEXT_PICKS = 200;
const GAP_CHARS = 10;
/** More records of one kind than this, and a few examples stand for them. */
const FLOOD_RECORDS = 12;
const PLAIN_WORD = /(?<=\s)[A-Za-z]{2,30}(?=[\s:,]|$)/g;
const OPENING_WORDS = 5;
const EXAMPLES_PER_KIND = 3;

/** One failure, which an output may report more than once: as it happens, in detail, and in a closing list. */
interface Failure {
  reports: Block[];
  /** How many records of a log say the same. */
  alike?: number;
}

interface Details {
  core: Line[];
  context: Line[];
}

interface FailurePlan {
  picks: Pick[];
  remark: (isShown: IsShown) => string | undefined;
}

/** The nth report of a name by one pattern is the same failure as its nth report by another. */
function failuresIn(blocks: readonly Block[], captures: Map<Line, Capture>): Failure[] {
  const turns = new Map<string, number>();
  const identityOf = (block: Block): string | number => {
    const { header, heading, body } = block;
    const capture = captures.get(header);
    if (capture) {
      const key = `${capture.name}\n${capture.origin}`;
      turns.set(key, (turns.get(key) ?? 0) + 1);
      return `${turns.get(key)} ${capture.name}`;
    }
    const message = body.filter(({ role }) => role === 'error' || role === 'frame').slice(0, 6);
    if (!isTimestamped(header))
      return [heading, header, ...body.slice(0, 12)].map((line) => line?.text.slice(0, 500)).join('\n');
    return message.reduce((sum, { text }) => sum + templateOf(text), templateOf(header.text));
  };
  return [...groupedBy(blocks, identityOf).values()].map((reports) => {
    const first = reports[0] as Block;
    if (captures.has(first.header) || reports.length <= (isTimestamped(first.header) ? EXAMPLES_PER_KIND : 1))
      return { reports };
    return { reports: [first], alike: reports.length > 2 ? reports.length : undefined };
  });
}

/** The last report that is one line: closing lists are the fullest, and need no gaps between their entries. */
function namingLines({ reports }: Failure): Line[] {
  const isOneLine = ({ body }: Block): boolean => body.every(isBlank);
  return nameOf(reports.findLast(isOneLine) ?? (reports[0] as Block));
}

function detailsOf({ reports }: Failure): Details {
  const parts = reports.map((block) => ({ block, ...partsOf(block) }));
  const told = parts.filter(
    ({ core, block }) => core.length > 0 || reports.length === 1 || isTimestamped(block.header),
  );
  return {
    core: told.flatMap(({ block, core }) => [...nameOf(block), ...core]),
    context: told.flatMap(({ context }) => context),
  };
}

/** Records of a log are told apart by how their messages open; other failures by their wording. */
function kindOf({ reports }: Failure): number {
  const { header } = reports[0] as Block;
  if (!isTimestamped(header)) return messageKindOf(header);
  return templateOf(windowOf(header.text).match(PLAIN_WORD)?.slice(0, OPENING_WORDS).join(' ') ?? '');
}

function namePick(failure: Failure, purse: Purse): Pick {
  return { purse, lines: namingLines(failure), width: NAME_WIDTH_CHARS, alike: failure.alike };
}

function nameChars(failure: Failure): number {
  const isFollowedByGap = failure.reports.every(({ body }) => body.length > 0);
  return Math.min(NAME_WIDTH_CHARS, charsIn(namingLines(failure).slice(-1))) + (isFollowedByGap ? GAP_CHARS : 0);
}

function remarkOn(failures: readonly Failure[], details: Map<Failure, Details>, isShown: IsShown): string | undefined {
  const isDetailed = (failure: Failure): boolean =>
    details.get(failure)?.core.every(isShown) ??
    failure.reports.every(({ header, body }) => isShown(header) && body.every(isShown));
  const undetailed = failures.filter((failure) => !isDetailed(failure)).length;
  if (undetailed === 0) return undefined;
  const unnamed = failures.filter(({ reports }) => !reports.some(({ header }) => isShown(header))).length;
  const ofThose = unnamed > 0 ? `, and ${unnamed} of those not named` : '';
  return `${undetailed} of ${failures.length} failures are not detailed${ofThose}`;
}

/** Names every failure, rare kinds first, and only then details them. */
export function planFailures(blocks: readonly Block[], captures: Map<Line, Capture>, maxChars: number): FailurePlan {
  const failures = failuresIn(blocks, captures);
  const isFlood = (kind: Failure[]): boolean =>
    kind.length > FLOOD_RECORDS && isTimestamped(kind[0]?.reports[0]?.header as Line);
  const kinds = smallestFirst(groupedBy(failures, kindOf).values());
  const examples = kinds.map((kind) => kind.slice(0, EXAMPLES_PER_KIND));
  const ranked = inTurns(
    kinds.map((kind, at) => (isFlood(kind) ? (examples[at] ?? []) : kind)),
    MAX_PICKS,
  );
  const details = new Map(ranked.slice(0, MAX_DETAILED).map((failure) => [failure, detailsOf(failure)]));
  const cores = [...details.values()].map(
    ({ core }): Pick => ({ purse: 'failures', lines: core, width: FAILURE_WIDTH_CHARS }),
  );
  // Context never appears without the failure that it belongs to.
  const contexts = [...details.values()].map(({ core, context }) =>
    context.map((line): Pick => ({ purse: 'context', lines: [...core, line] })),
  );
  const namesFit = ranked.reduce((sum, failure) => sum + nameChars(failure), 0) <= maxChars;
  // When not even the names fit, the first details and examples of every kind tell more than a few more names would.
  const picks = namesFit
    ? [...ranked.map((failure) => namePick(failure, 'names')), ...cores]
    : [
        ...cores.slice(0, FIRST_DETAILS).map((pick): Pick => ({ ...pick, purse: 'names' })),
        ...inTurns(examples, MAX_PICKS).map((failure) => namePick(failure, 'names')),
        ...ranked.map((failure) => namePick(failure, 'failures')),
      ];
  return {
    picks: [...picks, ...inTurns(contexts, MAX_CONTEXT_PICKS)],
    remark: (isShown) => remarkOn(failures, details, isShown),
  };
}
