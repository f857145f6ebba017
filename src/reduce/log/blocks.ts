import { groupedBy } from '../../core/lists.ts';
import { JOB_STATUS } from '../alarm.ts';
import { countOf, indentOf, isBlank, isFrame, isPlain, type Line, windowOf } from '../line.ts';
import { templateOf } from '../template.ts';

/** A failure or a warning, with the lines that belong to it. */
export interface Block {
  kind: 'failure' | 'warning';
  header: Line;
  /** The earlier line that says where it happened: a file's name, a suite's. */
  heading?: Line;
  /** Unusual lines just before it, nearest first. */
  leadIn: Line[];
  body: Line[];
}

const TIMESTAMP = /^.{0,60}?\d\d:\d\d:\d\d/;
const LOCATION = /^[^\s:]{1,300}\.\w{1,6}:\d+:/;
const STATES_A_VALUE = /^[\s#]{0,24}(?:[A-Za-z]|> {3})/;
const MAX_BODY_LINES = 400;
const MAX_REPORT_LINES = 2000;
const RULED_TITLE = /^(?:_+ [^_ ].{0,500} _+|=+ .{1,500} =+)$/;
const MAX_WARNING_LINES = 40;
const LEAD_IN_REACH = 10;
const HEADING_REACH = 60;
const MAX_NAME_LINES = 6;

export function isTimestamped({ text }: Line): boolean {
  return TIMESTAMP.test(text);
}

/** Whether a line starts with a place in a file, as a compiler’s do. */
export function isLocated({ text }: Line): boolean {
  return LOCATION.test(text);
}

function endsEveryBlock({ role }: Line): boolean {
  return role === 'passed' || role === 'noise' || role === 'summary' || role === 'keep' || role === 'heading';
}

function continuesWarning({ header, body }: Block, line: Line): boolean {
  if (body.length >= MAX_WARNING_LINES) return false;
  if (isBlank(line)) return true;
  const isAfterBlank = body.length > 0 && isBlank(body.at(-1) as Line);
  if (indentOf(line) > indentOf(header)) return !(isAfterBlank && line.role === 'error');
  if (isAfterBlank) return line.role === 'code';
  if (line.role === 'error' || line.role === 'suspect' || isTimestamped(line)) return false;
  return line.role !== undefined || (body.length === 0 && isLocated(header)) || body.at(-1)?.role === 'code';
}

/** An error message belongs to the failure above it, unless the two are peers, such as records of one log. */
function isPeerError({ header }: Block, line: Line): boolean {
  return isTimestamped(line) || (header.role === 'error' && header.text.slice(0, 4) === line.text.slice(0, 4));
}

function continuesBlock(block: Block, line: Line, isRoutine: (line: Line) => boolean): boolean {
  const { kind, header, body } = block;
  if (line.role === 'failure' || line.role === 'warning' || endsEveryBlock(line)) return false;
  if (kind === 'warning') return continuesWarning(block, line);
  if (body.length >= MAX_BODY_LINES) return false;
  if (line.role === 'error') return !isPeerError(block, line);
  if (!isPlain(line) || isBlank(line)) return true;
  if (indentOf(line) > indentOf(header)) return true;
  if (isBlank(body.at(-1) ?? header) && indentOf(line) < indentOf(header) && indentOf(header) > 1) return false;
  return !isRoutine(line) && !(isTimestamped(header) && isTimestamped(line) && body.length >= 2);
}

/** A report under a ruled title runs to the next such title, whatever its test printed or logged. */
function isInTitledReport({ header, body }: Block, { text }: Line): boolean {
  return (
    header.text.startsWith('_') &&
    RULED_TITLE.test(header.text) &&
    body.length < MAX_REPORT_LINES &&
    !RULED_TITLE.test(text)
  );
}

/** A failure marked in a plain list of test names: its neighbours are other tests, and tell nothing about it. */
function isListItem(lines: readonly Line[], at: number): boolean {
  const indent = indentOf(lines[at] as Line);
  const isSibling = (line?: Line): boolean => !!line && !line.role && !isBlank(line) && indentOf(line) === indent;
  return (
    indent > 0 &&
    isSibling(lines[at - 1]) &&
    isSibling(lines[at - 2]) &&
    indentOf(lines[at + 1] ?? (lines[at] as Line)) <= indent
  );
}

function parentOf(lines: readonly Line[], at: number): Line | undefined {
  const indent = indentOf(lines[at] as Line);
  const before = indent < 2 ? [] : lines.slice(Math.max(0, at - HEADING_REACH), at);
  const parent = before.findLast((line) => !isBlank(line) && indentOf(line) < indent);
  return parent?.role ? undefined : parent;
}

function leadInOf(lines: readonly Line[], at: number, floor: number, isRoutine: (line: Line) => boolean): Line[] {
  const leadIn: Line[] = [];
  for (let above = at - 1; above >= Math.max(floor, at - LEAD_IN_REACH); above--) {
    const line = lines[above] as Line;
    if (isBlank(line) || line.role === 'decoration' || line.role === 'libraryFrame') continue;
    if (endsEveryBlock(line) || isRoutine(line) || (leadIn.length >= 2 && isTimestamped(line))) break;
    leadIn.push(line);
  }
  return leadIn;
}

/** A heading holds until other business begins, though a few lines, such as quoted source, may come right after it. */
function endsHeading(heading: Line, line: Line): boolean {
  if (line.role) return endsEveryBlock(line);
  return line.number > heading.number + 3 && indentOf(line) === 0 && !isBlank(line);
}

export function opensBlock({ role }: Line): boolean {
  return role === 'failure' || role === 'error' || role === 'warning';
}

/** Equal for lines that start and end alike, whatever lies between: one line for each test, say. */
function familyOf(line: Line): string {
  const text = windowOf(line.text).trim();
  const [first, last] = [text.slice(0, text.indexOf(' ') + 1), text.slice(text.lastIndexOf(' ') + 1)];
  return `${indentOf(line)} ${templateOf(first)} ${templateOf(last)}`;
}

/** Finds every failure and warning. A block runs on until the output goes back to its routine. */
export function blocksIn(lines: readonly Line[], kinds: readonly Line[][]): Block[] {
  const failures = lines.filter(({ role }) => role === 'failure' || role === 'error').length;
  // Only a failure's lines are tested for routine, so a log with none is spared this.
  const families = groupedBy(failures > 0 ? kinds : [], ([first]) => familyOf(first as Line));
  // The lines of one failure recur in the next, so routine is what recurs more often than failures do.
  const isRoutine = (line: Line): boolean =>
    countOf(line) > failures + 3 || (families.get(familyOf(line))?.length ?? 0) > 4 * failures + 20;
  const blocks: Block[] = [];
  let open: Block | undefined;
  let heading: Line | undefined;
  let floor = 0;
  for (let at = 0; at < lines.length; at++) {
    const line = lines[at] as Line;
    const { role } = line;
    if (lines[at - 1]?.number !== line.number - 1) open = undefined;
    const isReported = open && isInTitledReport(open, line);
    if (open && (isReported || continuesBlock(open, line, isRoutine))) {
      open.body.push(line);
      if (isReported || open.kind === 'warning' || role) floor = at + 1;
      continue;
    }
    open = undefined;
    // An expected or actual value that no failure claims is a failure whose opening no rule knows.
    const isStray = role === 'detail' && failures > 0 && STATES_A_VALUE.test(line.text) && !isRoutine(line);
    if (opensBlock(line) || isStray) {
      const kind = role === 'warning' ? role : 'failure';
      const isItem = kind === 'failure' && isListItem(lines, at);
      const leadIn = kind === 'warning' || isItem ? [] : leadInOf(lines, at, floor, isRoutine);
      const block: Block = { kind, header: line, heading: heading ?? parentOf(lines, at), leadIn, body: [] };
      blocks.push(block);
      if (!isItem && !JOB_STATUS.test(line.text)) open = block;
      floor = at + 1;
    } else if (role === 'heading') heading = line;
    else if (heading && endsHeading(heading, line)) heading = undefined;
  }
  return blocks;
}

/** The lines that say which failure or warning this is. A test's name may run on, down its suites, to a colon. */
export function nameOf({ heading, header, body }: Block): Line[] {
  const steps = body.slice(0, MAX_NAME_LINES);
  const end = steps.findIndex(
    (line, at) => !isPlain(line) || isBlank(line) || indentOf(line) <= indentOf(steps[at - 1] ?? header),
  );
  const title = end < 0 ? steps : steps.slice(0, end);
  const runsOn = title.slice(0, title.findIndex(({ text }) => text.endsWith(':')) + 1);
  return [...(heading ? [heading] : []), header, ...runsOn];
}

export function fullNameOf(block: Block): string {
  return nameOf(block).reduce((name, { text }) => name + text, '');
}

/** A block's lines stand under its name, a stack's frames under the error that they follow, and source under its place. */
export function linkToBlocks(blocks: readonly Block[]): void {
  for (const block of blocks) {
    const name = nameOf(block);
    for (const [at, line] of name.entries()) if (at > 0) line.parent = name[at - 1];
    const title = name.at(-1) as Line;
    let error = title;
    let place: Line | undefined;
    for (const line of block.body) {
      if (line.number > title.number) line.parent = isFrame(line) ? error : (line.role === 'code' && place) || title;
      if (isFrame(line)) place = line.number === title.number + 1 ? line : undefined;
      if (line.role === 'error') error = line;
    }
  }
}
