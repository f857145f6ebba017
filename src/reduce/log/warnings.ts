import { groupedBy } from '../../core/lists.ts';
import { type Line, windowOf } from '../line.ts';
import { firstOfEach, inTurns, smallestFirst } from '../lists.ts';
import { MAX_PICKS, type Pick, picksOf, type Tally, tallyOf } from '../plan.ts';
import { partsOf } from './block-parts.ts';
import { type Block, fullNameOf, isTimestamped, nameOf } from './blocks.ts';
import { messageKindOf, sayingOf } from './failures.ts';

const RULE_CODE = /\b[A-Z]{1,5}\d{3,5}\b|\[[-\w/.:=+]{3,60}\]$/;
const MAX_KINDS = 100;
/** A kind with this many members or fewer is no routine: every one of them is shown. */
const FEW = 3;
/** Up to this many, they are all shown if there is room left. */
const SEVERAL = 8;

/** Warnings by the rule that raised them, or else by their wording. */
export function warningKinds(blocks: readonly Block[]): Block[][] {
  const kindOf = ({ header }: Block): string | number =>
    header.capture?.name ??
    (isTimestamped(header) ? undefined : RULE_CODE.exec(windowOf(header.text))?.[0]) ??
    messageKindOf(header);
  return smallestFirst(groupedBy(blocks, kindOf).values());
}

/** The lines that say what a warning is and where. */
function locatedName(block: Block): Line[] {
  const frame = block.body.slice(0, 2).find(({ role }) => role === 'frame');
  return frame ? [...nameOf(block), frame] : nameOf(block);
}

function kindTally(kind: readonly Block[]): Tally | undefined {
  const headers = kind.map(({ header }) => header);
  return kind.length > FEW ? tallyOf(headers, sayingOf) : undefined;
}

/** The values that members of a kind state, each once and the rarest first. Ids that differ in every member are left out. */
function statedValues(kind: readonly Block[]): Line[] {
  const details = kind.slice(0, MAX_PICKS).flatMap(({ body }) => body.filter(({ role }) => role === 'detail'));
  const fields = smallestFirst(groupedBy(details, ({ text }) => text.split(/[=:]/, 1)[0]).values());
  const values = fields.map((lines) => firstOfEach(lines, ({ text }) => sayingOf(text)));
  return values.filter(({ length }) => length <= FEW).flat();
}

/** One example of every kind with its count, the commonest and then the rarest; then the rest of the rare kinds; then what the examples say. */
export function warningPicks(kinds: readonly (readonly Block[])[]): Pick[] {
  const listed = [...kinds.slice(-1), ...kinds.slice(0, -1).slice(0, MAX_KINDS)];
  const pickOf = (lines: Line[], tally?: Tally): Pick => ({ purpose: 'warnings', lines, tally });
  const examples = listed.map(([block]) => block as Block);
  const said = new Set(examples.map(fullNameOf));
  const isRepeat = (block: Block): boolean =>
    said.has(fullNameOf(block)) && block.body.every(({ role }) => role !== 'frame');
  const others = (least: number, most: number): Pick[] =>
    listed
      .flatMap((kind) => (kind.length > least && kind.length <= most ? kind.slice(1) : []))
      .filter((block) => !isRepeat(block))
      .map((block) => pickOf(locatedName(block)));
  return [
    ...listed.map((kind) => pickOf(locatedName(kind[0] as Block), kindTally(kind))),
    ...others(1, FEW),
    ...picksOf('warnings', inTurns(listed.map(statedValues), MAX_KINDS)),
    ...[...examples.slice(1), ...examples.slice(0, 1)].map((block) =>
      pickOf([...locatedName(block), ...partsOf(block).core.slice(0, 4)]),
    ),
    ...others(FEW, SEVERAL),
  ];
}

/** Once a kind has been explained, its other members need only say where they are. */
export function warningNoise(kinds: readonly (readonly Block[])[]): Line[] {
  const others = kinds.map((kind) => kind.slice(1));
  const repeats = inTurns(others, MAX_PICKS);
  const explained = kinds.flatMap((kind) => partsOf(kind[0] as Block).noise);
  return [...explained, ...repeats.flatMap((block) => block.body.filter((line) => !locatedName(block).includes(line)))];
}
