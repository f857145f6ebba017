import { charsIn, isBlank, type Line } from '../line.ts';
import { groupsOf, inTurns, smallestFirst } from '../lists.ts';
import { type IsShown, MAX_PICKS, type Pick, picksOf } from '../plan.ts';
import { templateOf } from '../template.ts';
import { partsOf } from './block-parts.ts';
import { type Block, isTimestamped, nameOf } from './blocks.ts';
import type { Capture } from './classify.ts';
import { messageKindOf } from './warnings.ts';

const FAILURE_WIDTH_CHARS = 600;
/** A name must be cheap when there are many, and its line is shown at full width once it is detailed. */
const NAME_WIDTH_CHARS = 240;
const MAX_DETAILED = 150;
const GAP_CHARS = 12;
const EXAMPLES_PER_KIND = 3;

/** One failure, which an output may report more than once: as it happens, in detail, and in a closing list. */
interface Failure {
  reports: Block[];
  /** How many records of a log say the same. */
  alike?: number;
}

export interface FailurePlan {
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
      const key = `${capture.name}\n${capture.source.length}${capture.source.slice(0, 20)}`;
      turns.set(key, (turns.get(key) ?? 0) + 1);
      return `${turns.get(key)} ${capture.name}`;
    }
    const message = body.filter(({ role }) => role === 'error' || role === 'frame').slice(0, 6);
    if (!isTimestamped(header))
      return [heading, header, ...body.slice(0, 12)].map((line) => line?.text.slice(0, 500)).join('\n');
    return message.reduce((sum, { text }) => sum + templateOf(text), templateOf(header.text));
  };
  return [...groupsOf(blocks, identityOf).values()].map((reports) => {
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

function detailsOf({ reports }: Failure): { core: Line[]; context: Line[] } {
  const parts = reports.map((block) => ({ block, ...partsOf(block) }));
  const told = parts.filter(
    ({ core, block }) => core.length > 0 || reports.length === 1 || isTimestamped(block.header),
  );
  return {
    core: told.flatMap(({ block, core }) => [...nameOf(block), ...core]),
    context: told.flatMap(({ context }) => context),
  };
}

/** Names every failure, rare kinds first, and only then details them. */
export function planFailures(blocks: readonly Block[], captures: Map<Line, Capture>, maxChars: number): FailurePlan {
  const failures = failuresIn(blocks, captures);
  const kindOf = ({ reports }: Failure): number => messageKindOf((reports[0] as Block).header);
  const kinds = smallestFirst(groupsOf(failures.slice(0, 20 * MAX_PICKS), kindOf).values());
  const ranked = inTurns(kinds, MAX_PICKS);
  const details = new Map(ranked.slice(0, MAX_DETAILED).map((failure) => [failure, detailsOf(failure)]));
  const namePick =
    (purse: Pick['purse']) =>
    (failure: Failure): Pick => ({
      purse,
      lines: namingLines(failure),
      width: NAME_WIDTH_CHARS,
      alike: failure.alike,
    });
  const corePicks = [...details.values()].map(
    ({ core }): Pick => ({ purse: 'failures', lines: core, width: FAILURE_WIDTH_CHARS }),
  );

  const nameChars = (failure: Failure): number => Math.min(NAME_WIDTH_CHARS, charsIn(namingLines(failure).slice(-1)));
  const namesFit =
    failures.length <= MAX_PICKS && ranked.reduce((sum, failure) => sum + nameChars(failure), GAP_CHARS) <= maxChars;
  // When not even the names fit, a few details and an example of every kind tell more than a few more names would.
  const names = namesFit
    ? ranked.map(namePick('names'))
    : [
        ...corePicks.slice(0, 2).map((pick): Pick => ({ ...pick, purse: 'names' })),
        ...inTurns(
          kinds.map((kind) => kind.slice(0, EXAMPLES_PER_KIND)),
          MAX_PICKS,
        ).map(namePick('names')),
        ...ranked.map(namePick('failures')),
      ];
  const context = inTurns(
    [...details.values()].map(({ context }) => context),
    MAX_PICKS,
  );
  const ownerOf = new Map(
    [...details.values()].flatMap(({ core, context }) => context.map((line) => [line, core] as const)),
  );

  return {
    picks: [
      ...(namesFit ? [...names, ...corePicks] : [...corePicks.slice(0, kinds.length), ...names]),
      // Context never appears without the failure that it belongs to.
      ...picksOf('context', context).map((pick) => ({
        ...pick,
        lines: [...(ownerOf.get(pick.lines[0] as Line) ?? []), ...pick.lines],
      })),
    ],
    remark(isShown) {
      const unnamed = failures.filter(({ reports }) => !reports.some(({ header }) => isShown(header))).length;
      const isDetailed = (failure: Failure): boolean =>
        details.get(failure)?.core.every(isShown) ??
        failure.reports.every(({ header, body }) => isShown(header) && body.every(isShown));
      const undetailed = failures.filter((failure) => !isDetailed(failure)).length;
      if (undetailed === 0) return undefined;
      return `${undetailed} of ${failures.length} failures are not detailed${unnamed > 0 ? `, and ${unnamed} of those not named` : ''}`;
    },
  };
}
