import { groupedBy } from '../../core/lists.ts';
import { copiesOf, isBlank, type Line, type OutputLine, type Role, windowOf } from '../line.ts';
import { shareOf, spreadOver } from '../lists.ts';
import type { Hints } from '../plan.ts';
import { templateOf } from '../template.ts';
import { isTimestamped } from './blocks.ts';
import { classify, type Rule, roleOf } from './classify.ts';

/** Colour codes that a log store wrote out as text. */
const SPELLED_COLOUR = /\^\[\[[\d;]{0,20}[mK]/g;
/** Such as `[worker 3] `, `web.1 | `, `@shop/web test: ` or a time. */
const WRAPPER_PREFIX =
  /^(?:\[[^\]]{1,60}\]:? |<[^>]{1,40}> |[\w@/.:-]{1,60} {0,30}\| ?|[\w@/.-]{1,60}(?:[ :][\w:-]{1,30})?: |[\d-]{0,10}[T ]?\d\d:\d\d:\d\d[\d.,]{0,10}Z? )/;
const LEVEL =
  /\b(?:TRACE|DEBUG|INFO|NOTICE|LOG|WARN|WARNING|ERROR|FATAL)\b|level"?[=:]|\[(?:info|debug|notice|warn|error)\]/;
const OPENS_WITH_A_LEVEL = /^\[?(?:TRACE|DEBUG|INFO|WARN|WARNING)[\]: ]/;
const REQUEST = /"(?:GET|POST|PUT|DELETE|PATCH|HEAD) \S+ HTTP/;
const RUN_ROLES: readonly (Role | undefined)[] = ['passed', 'noise', 'summary', 'failure', 'warning'];
const TRACE_ROLES: readonly (Role | undefined)[] = ['frame', 'libraryFrame', 'error'];
const SAMPLE_LINES = 200;
const MIN_PREFIXED_SHARE = 0.6;
const MIN_RUN_SHARE = 0.25;

/** Lines with their roles, and what was learnt in giving them. */
export interface Log {
  lines: readonly Line[];
  /** The lines by template. */
  kinds: Line[][];
  rule: string;
  hasFailed: boolean;
}

/** Whether a line is one that only a build, a test run or a linter prints. */
export function isRunLine({ role }: Line): boolean {
  return RUN_ROLES.includes(role);
}

/** Whether a line is a server's record: a time, with a level or a request, or else a level first of all. */
export function isLogRecord(line: Line): boolean {
  if (OPENS_WITH_A_LEVEL.test(line.text)) return true;
  return isTimestamped(line) && (LEVEL.test(windowOf(line.text)) || REQUEST.test(windowOf(line.text)));
}

function prefixOf({ text }: Line): string {
  const prefix = WRAPPER_PREFIX.exec(text)?.[0] ?? '';
  return LEVEL.test(prefix) ? '' : prefix;
}

/** Takes off a prefix that no rule knows, if most lines have one and the rules recognise more of them without it. */
function inferPrefixes(lines: readonly Line[], rules: readonly Rule[]): void {
  if (shareOf(lines, (line) => prefixOf(line) !== '') < MIN_PREFIXED_SHARE) return;
  // In a server's log the time is part of each record.
  if (shareOf(lines, isLogRecord) > MIN_PREFIXED_SHARE) return;
  const sample = spreadOver(lines, SAMPLE_LINES);
  const known = (textOf: (line: Line) => string): number =>
    sample.filter((line) => ![undefined, 'suspect', 'error'].includes(roleOf(windowOf(textOf(line)), rules))).length;
  if (known((line) => line.text.slice(prefixOf(line).length)) < known(({ text }) => text) + sample.length / 10) return;
  for (const line of lines) {
    const prefix = line.written ? '' : prefixOf(line);
    line.prefix += prefix;
    line.text = line.text.slice(prefix.length);
  }
}

/** Gives copies of the lines their roles, seeing through what wrappers have added to them. */
export function readLog(output: readonly OutputLine[], { exitCode, rules }: Hints): Log {
  const lines = copiesOf(output);
  for (const line of lines) {
    if (!line.text.includes('^[[')) continue;
    line.written = line.text;
    line.text = line.text.replace(SPELLED_COLOUR, '');
  }
  inferPrefixes(lines, rules);
  const kinds = [...groupedBy(lines, ({ text }) => templateOf(text)).values()];
  for (const kind of kinds) for (const line of kind) line.kind = kind;
  return { lines, kinds, rule: classify(kinds, rules), hasFailed: Boolean(exitCode) };
}

function hasRole(lines: readonly Line[], ...roles: Role[]): boolean {
  return lines.some(({ role }) => role && roles.includes(role));
}

export function hasTestTotals(lines: readonly Line[]): boolean {
  return hasRole(lines, 'summary') && hasRole(lines, 'passed', 'failure');
}

/** Whether lines that have their roles are the record of a run. When in doubt they are not. */
export function readsAsLog(lines: readonly Line[], { exitCode }: Hints): boolean {
  const filled = lines.filter((line) => !isBlank(line));
  const share = shareOf(filled, (line) => isRunLine(line) || TRACE_ROLES.includes(line.role) || isLogRecord(line));
  if (share >= MIN_RUN_SHARE) return true;
  return exitCode ? hasRole(filled, 'failure', 'error', 'summary', 'suspect') : hasTestTotals(filled);
}
