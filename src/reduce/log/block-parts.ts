import { EXPLANATION_MARK } from '../alarm.ts';
import { indentOf, isBlank, isFrame, isPlain, type Line } from '../line.ts';
import { bothEnds } from '../lists.ts';
import { type Block, isLocated } from './blocks.ts';

/** A block's lines by how much they tell. Blank lines are in none of the three. */
export interface Parts {
  /** The message, the expected and actual values, the line of code and the first project frames. */
  core: Line[];
  /** What is worth showing when there is room, best first. */
  context: Line[];
  /** Library frames, deep frames, rulers, and the code around the line at fault. */
  noise: Line[];
}

const POINTER = /^[\s|│:·╵]{0,200}[\^~━─┬-]/;
const MARKED_LINE = /^[E>] /;
const MARKED_CODE = /^\s{0,20}[>❯→]/;

const CORE_PLAIN_LINES = 4;
const CORE_NOTES = 2;
/** Shown only when no frame is the project's. */
const CORE_LIBRARY_FRAMES = 3;

/** Each stack's frames, every frame with the source lines that some runtimes print beneath it. */
function stacksIn(body: readonly Line[]): Line[][][] {
  const stacks: Line[][][] = [[]];
  let frame: Line[] | undefined;
  for (const line of body) {
    const isBeneath = frame?.[0] && frame.length < 3 && isPlain(line) && indentOf(line) > indentOf(frame[0]);
    if (isFrame(line)) {
      frame = [line];
      stacks.at(-1)?.push(frame);
    } else if (isBeneath && !isBlank(line)) frame?.push(line);
    else {
      frame = undefined;
      if (line.role === 'error' || line.role === 'detail' || (!line.role && line.text.endsWith(':'))) stacks.push([]);
    }
  }
  return stacks;
}

/** The lines of code that a pointer or a marker singles out, before any note brings code of its own. */
function faultyCodeIn(body: readonly Line[]): Line[] {
  const firstNote = body.findIndex(({ role }) => role === 'note');
  const own = firstNote < 0 ? body : body.slice(0, firstNote);
  const isFaulty = ({ text, role }: Line, at: number): boolean =>
    role === 'code' && (MARKED_CODE.test(text) || POINTER.test(own[at + 1]?.text ?? ''));
  const singled = own.filter(isFaulty);
  const code = own.filter(({ role }) => role === 'code');
  return (singled.length > 0 || code.length > 2 ? singled : code).slice(0, 3);
}

/** Up to the last line that a runner marks as its explanation, unmarked lines list source, whatever words they hold. */
export function withoutListings(body: readonly Line[]): Line[] {
  const last = body.findLastIndex(({ text }) => EXPLANATION_MARK.test(text));
  return body.filter(({ text }, at) => at > last || MARKED_LINE.test(text));
}

export function partsOf({ header, body, leadIn }: Block): Parts {
  const stacks = stacksIn(body);
  const inStacks = new Set(stacks.flat(2));
  // Some runtimes print the innermost frame first and some last, so both ends of a stack count.
  const project = stacks.map((stack) => stack.filter(([frame]) => frame?.role === 'frame'));
  const hasProjectFrame = project.some((stack) => stack.length > 0);
  const ends = project.flatMap((stack) => bothEnds(stack, 2, 1));
  const coreFrames = hasProjectFrame
    ? bothEnds(ends, 8, 4).flat()
    : [...inStacks].slice(0, isLocated(header) ? 0 : CORE_LIBRARY_FRAMES);
  const moreFrames = project.flatMap((stack) => stack.slice(2, 3)).flat();

  const rest = body.filter((line) => !inStacks.has(line) && !isBlank(line));
  const withRole = (...roles: Line['role'][]): Line[] => rest.filter(({ role }) => roles.includes(role));
  const unlisted = new Set(withoutListings(body));
  const [plain, notes] = [withRole(undefined), withRole('note')];
  const details = withRole('detail', 'error', 'failure', 'suspect').filter((line) => unlisted.has(line));
  const prose = plain.filter((line) => unlisted.has(line));
  const core = new Set([
    ...leadIn.slice(0, 2),
    ...prose.slice(0, CORE_PLAIN_LINES),
    ...bothEnds(details, 12, 4),
    ...notes.slice(0, CORE_NOTES),
    ...faultyCodeIn(body),
    ...coreFrames,
  ]);
  const context = [...details, ...leadIn, ...bothEnds(prose, 20, 6), ...moreFrames].filter((line) => !core.has(line));
  const telling = new Set([...core, ...context, ...plain]);
  return {
    core: [...core].sort((a, b) => a.number - b.number),
    context,
    noise: body.filter((line) => !telling.has(line) && !isBlank(line)),
  };
}
