import { basename, relative } from 'node:path';
import { clipped } from '../../core/lines.ts';
import { fenced } from '../../core/markdown.ts';
import { estimateTokens } from '../../core/token-estimate.ts';
import type { Situation } from '../situation.ts';
import { type Failure, filesOf, openTasks, runsOf, sequelOf, type ToolUse } from '../tool-uses.ts';
import type { StoredHistory } from './store-history.ts';

/** Ids and paths count for up to a fifth more than the estimate. */
const MAX_TOKENS = 820;
const LABEL_CHARS = 90;
const MAX_OTHER_RUNS = 8;
const FRAME_CHARS = 60;

/** Each heading with its rows, most needed first. Every row is in the agent's own words, and quotes no output. */
function listsOf({ uses, workspace, mask }: Situation, stored?: StoredHistory): [string, string[]][] {
  const short = (text: string): string => clipped(mask(text), LABEL_CHARS);
  const idOf = ({ id, kind }: ToolUse): string | undefined => {
    const { result, input } = stored?.calls.get(id) ?? {};
    return ((kind === 'edit' || kind === 'plan') && input ? input : result)?.id;
  };
  const row = (use: ToolUse, text: string): string => [idOf(use), text].filter(Boolean).join(' ');
  const fileRow = ([path, use]: [string, ToolUse]): string =>
    row(use, mask(path.startsWith(workspace.root) ? relative(workspace.root, path) : path));
  const failureRow = (failure: Failure): string => {
    const laterId = failure.later && idOf(failure.later.use);
    const sequel = sequelOf(failure, (label) => `\`${short(label)}\``);
    return row(failure.use, `${short(failure.label)} → ${sequel}${laterId ? ` (${laterId})` : ''}`);
  };
  const { runs, failures } = runsOf(uses);
  const need = ({ isCheck, later }: Failure): number => Number(isCheck) + Number(isCheck && !later);
  const failed = failures.toReversed().sort((a, b) => need(b) - need(a));
  const named = new Set(failures.flatMap(({ use, later }) => [use, later?.use]));
  const others = runs.filter(({ use }) => !named.has(use) && idOf(use)).reverse();
  const reports = uses.filter((use) => (use.kind === 'agent' || use.kind === 'plan') && idOf(use)).reverse();
  // Only git knows of a change made through the shell.
  const byShell = (workspace.git?.uncommitted ?? []).filter(
    (path) => !workspace.editedFiles.includes(path) && uses.some(({ command }) => command?.includes(basename(path))),
  );
  return [
    ['Files changed (the id holds the last edit)', [...filesOf(uses, 'edit')].map(fileRow)],
    ['Also uncommitted', byShell.map(short)],
    ['Runs that failed (builds and tests with no later pass come first)', failed.map(failureRow)],
    ['Tasks not completed', openTasks(uses).map(short)],
    ['Plans and reports', reports.map((use) => row(use, short(`${use.name} ${use.input.description ?? ''}`)))],
    ['Other runs', others.slice(0, MAX_OTHER_RUNS).map(({ use, label }) => row(use, short(label)))],
  ];
}

/** What was changed and what failed, with ids. The lists take a row in turn, so that no long one crowds the rest out. */
export function workIndex(situation: Situation, stored: StoredHistory | undefined, roomChars: number): string {
  const lists = listsOf(situation, stored).filter(([, rows]) => rows.length > 0);
  const upTo = (count: number): string =>
    lists
      .flatMap(([heading, rows]) => [
        `${heading}:`,
        ...rows.slice(0, count),
        ...(rows.length > count ? [`and ${rows.length - count} more`] : []),
      ])
      .join('\n');
  const fits = (text: string): boolean => text.length + FRAME_CHARS <= roomChars && estimateTokens(text) <= MAX_TOKENS;
  let count = 0;
  while (lists.some(([, rows]) => rows.length > count) && fits(upTo(count + 1))) count++;
  return count > 0 ? `An index of your work, newest first:\n${fenced(upTo(count))}` : '';
}
