import { statSync } from 'node:fs';
import { resolve } from 'node:path';
import { whyUnwritable } from '../../artifacts/check-store.ts';
import type { Runtime } from '../../config/runtime.ts';
import type { HostCapabilities } from '../../core/events.ts';
import { type JudgedPipeline, judgeCommand } from '../../rules/command-policy.ts';
import { isLeftAlone } from '../../rules/left-alone.ts';
import { capped } from '../../shell/cap.ts';
import { ifPlainPrograms, STATUS_IS_AN_ANSWER } from '../../shell/users-shell.ts';
import { askRtk } from './rtk.ts';

type RewriteHost = Pick<HostCapabilities, 'rewrite' | 'usersShell'>;

interface RewritePlan {
  rewrite?: { command: string; via: 'rtk' | 'cap' };
  /** Each step that led here, in order. */
  reasons: string[];
  /** What went wrong with RTK, if it is there and did not work. */
  fault?: string;
}

interface ReadOnlyLine {
  command: string;
  pipelines: readonly JudgedPipeline[];
}

/** What one backend makes of a line. */
interface Proposal {
  /** The text to put in place of each pipeline that changes. */
  changes?: Map<JudgedPipeline, string>;
  reason: string;
  fault?: string;
  /** The line must stay as it is, whatever another backend would do. */
  isFinal?: boolean;
}

const textOf = ({ command }: ReadOnlyLine, { start, end }: JudgedPipeline): string => command.slice(start, end);

const SMALL_FILE_MAX_BYTES = 256 * 1024;

function isSmallFile(path: string, cwd: string): boolean {
  try {
    const stats = statSync(resolve(cwd, path));
    return stats.isFile() && stats.size <= SMALL_FILE_MAX_BYTES;
  } catch {
    return false;
  }
}

function proposeRtk(line: ReadOnlyLine, host: RewriteHost, runtime: Runtime): Proposal {
  const { execRewriteBackend, execRewriteUnchecked } = runtime.settings;
  const takesAll = execRewriteBackend === 'rtk';
  const unbounded = line.pipelines.filter((pipeline) => pipeline.unbounded);
  const wanted = takesAll ? line.pipelines : unbounded.filter(({ againstRtk }) => againstRtk === undefined);
  if (wanted.length === 0) return { reason: [...new Set(unbounded.map(({ againstRtk }) => againstRtk))].join('; ') };
  // A host may count such a line as having read the files, and after a rewrite it would refuse to edit them.
  if (unbounded.every(({ shownFile }) => shownFile && isSmallFile(shownFile, runtime.cwd))) {
    return { reason: 'it only shows a small file' };
  }
  if (host.rewrite !== 'any' && !execRewriteUnchecked)
    return { reason: 'this host would judge RTK’s command differently' };

  const answer = askRtk(line.command, line.pipelines, runtime);
  const { kind, reason } = answer;
  if (kind !== 'rewritten')
    return { reason, fault: kind === 'failed' ? reason : undefined, isFinal: kind === 'denied' };
  const changes = new Map<JudgedPipeline, string>();
  for (const pipeline of wanted) {
    const text = answer.texts.get(pipeline);
    if (text === undefined) continue;
    const programs = [answer.program, ...pipeline.stages.map(({ name }) => name.value)];
    const isGuarded = host.usersShell && !takesAll;
    changes.set(pipeline, isGuarded ? ifPlainPrograms(programs, text, textOf(line, pipeline)) : text);
  }
  return changes.size > 0 ? { changes, reason } : { reason: 'RTK has no filter for it' };
}

/** A pattern with no match, or an unset variable, can end a whole line. Under the cap it would end only the cap's subshell. */
function mayEndLine({ stages }: JudgedPipeline): boolean {
  return stages.some(({ args }) => args.some(({ expands }) => expands === 'pattern' || expands === 'variable'));
}

function proposeCap(line: ReadOnlyLine, host: RewriteHost, { settings, home }: Runtime): Proposal {
  const runaways = line.pipelines.filter(({ runsAway }) => runsAway);
  if (runaways.length === 0) return { reason: 'it cannot run away, so it runs as typed' };
  if (host.rewrite !== 'any') return { reason: 'this host would judge a capped command differently' };
  const safe = runaways.filter((pipeline) => pipeline === line.pipelines.at(-1) || !mayEndLine(pipeline));
  if (safe.length === 0) return { reason: 'under the cap, a failed expansion would not end the line' };
  if (whyUnwritable(home)) return { reason: 'nothing can be stored, so nothing is cut' };
  const { captureMaxLines } = settings;
  return {
    changes: new Map(safe.map((pipeline) => [pipeline, capped(textOf(line, pipeline), captureMaxLines)])),
    reason: `it can run away, so the cap stops it at ${captureMaxLines ? `${captureMaxLines} lines` : 'the most that can be stored'}`,
  };
}

function withChanges(line: ReadOnlyLine, changes: Map<JudgedPipeline, string>, host: RewriteHost): string {
  const { command, pipelines } = line;
  const last = pipelines.at(-1);
  const ending = host.usersShell && last?.answersInStatus && changes.has(last) ? STATUS_IS_AN_ANSWER : '';
  // What lies between the pipelines stays as typed. A final comment or `;` is left off, so that an ending can follow.
  const parts = pipelines.map(
    (each, at) => command.slice(pipelines[at - 1]?.end ?? 0, each.start) + (changes.get(each) ?? textOf(line, each)),
  );
  return parts.join('') + ending;
}

const BACKENDS = {
  'rtk-then-head': ['rtk', 'cap'],
  rtk: ['rtk'],
  head: ['cap'],
} as const;

/** What would run in place of a command, and why. It runs nothing but `rtk rewrite`. */
export function planRewrite(command: string, host: RewriteHost, runtime: Runtime): RewritePlan {
  const { execRewriteBackend, execRewriteScope } = runtime.settings;
  if (execRewriteBackend === 'off') return { reasons: ['execRewriteBackend is off'] };
  if (isLeftAlone('Bash', command, runtime.settings)) return { reasons: ['it was asked for whole'] };
  const verdict = judgeCommand(command);
  if (verdict.kind !== 'unbounded') return { reasons: [verdict.reason] };
  const line = { command, pipelines: verdict.pipelines };
  if (execRewriteScope === 'simple' && line.pipelines.flatMap(({ stages }) => stages).length > 1) {
    return { reasons: ['execRewriteScope is simple, and this is more than one command'] };
  }
  const plan: RewritePlan = { reasons: [verdict.reason] };
  for (const via of BACKENDS[execRewriteBackend]) {
    const { changes, reason, fault, isFinal } = (via === 'rtk' ? proposeRtk : proposeCap)(line, host, runtime);
    plan.reasons.push(reason);
    plan.fault ??= fault;
    if (changes) return { ...plan, rewrite: { command: withChanges(line, changes, host), via } };
    if (isFinal) break;
  }
  return plan;
}
