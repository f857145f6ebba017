import { groupedBy } from '../../core/lists.ts';
import { type Line, windowOf } from '../line.ts';
import { inTurns, smallestFirst } from '../lists.ts';
import { MAX_PICKS, type Pick } from '../plan.ts';
import { templateOf } from '../template.ts';
import { partsOf } from './block-parts.ts';
import { type Block, isTimestamped, nameOf } from './blocks.ts';
import type { Capture } from './classify.ts';

const QUOTED = /[`'‘"][^`'’"]{0,80}[`'’"]/g;
const RULE_CODE = /\b[A-Z]{1,5}\d{3,5}\b|\[[-\w/.:=+]{3,60}\]$/;
/** Further into a message come the names of things, which vary and are not always quoted. */
const OPENING_WORDS = 8;
const MAX_KINDS = 100;
/** A kind with this many members or fewer is no routine: every one of them is shown. */
const FEW = 3;
/** Up to this many, they are all shown if there is room left. */
const SEVERAL = 8;

/** A number shared by messages that differ only in where they point and what they quote. */
export function messageKindOf(line: Line): number {
  const message = windowOf(line.text).replace(QUOTED, '0');
  return templateOf(isTimestamped(line) ? message : message.trim().split(/\s+/, OPENING_WORDS).join(' '));
}

/** Warnings by the rule that raised them, or else by their wording. */
export function warningKinds(blocks: readonly Block[], captures: Map<Line, Capture>): Block[][] {
  const kindOf = ({ header }: Block): string | number =>
    captures.get(header)?.name ??
    (isTimestamped(header) ? undefined : RULE_CODE.exec(windowOf(header.text))?.[0]) ??
    messageKindOf(header);
  return smallestFirst(groupedBy(blocks, kindOf).values());
}

/** The lines that say what a warning is and where. */
function locatedName(block: Block): Line[] {
  return [
    ...nameOf(block),
    ...block.body
      .slice(0, 2)
      .filter(({ role }) => role === 'frame')
      .slice(0, 1),
  ];
}

/** One example of every kind with its count, the commonest and then the rarest; then the rest of the rare kinds; then what the examples say. */
export function warningPicks(kinds: readonly (readonly Block[])[]): Pick[] {
  const listed = [...kinds.slice(-1), ...kinds.slice(0, -1).slice(0, MAX_KINDS)];
  const pickOf = (purse: Pick['purse'], lines: Line[], alike?: number): Pick => ({ purse, lines, alike });
  const examples = listed.map((kind) => ({
    block: kind[0] as Block,
    count: kind.length > FEW ? kind.length : undefined,
  }));
  return [
    ...examples.map(({ block, count }) => pickOf('warnings', locatedName(block), count)),
    ...listed
      .flatMap((kind) => (kind.length <= FEW ? kind.slice(1) : []))
      .map((block) => pickOf('warnings', locatedName(block))),
    ...[...examples.slice(1), ...examples.slice(0, 1)].map(({ block, count }) =>
      pickOf('warnings', [...locatedName(block), ...partsOf(block).core.slice(0, 4)], count),
    ),
    ...listed
      .flatMap((kind) => (kind.length > FEW && kind.length <= SEVERAL ? kind.slice(1) : []))
      .map((block) => pickOf('warnings', locatedName(block))),
  ];
}

/** Once a kind has been explained, its other members need only say where they are. */
export function warningNoise(kinds: readonly (readonly Block[])[]): Line[] {
  const repeats = inTurns(
    kinds.map((kind) => kind.slice(1)),
    MAX_PICKS,
  );
  const explained = kinds.flatMap((kind) => partsOf(kind[0] as Block).noise);
  return [...explained, ...repeats.flatMap((block) => block.body.filter((line) => !locatedName(block).includes(line)))];
}
