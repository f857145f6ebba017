import { type Pipeline, parseLine, type Redirect, type SimpleCommand } from '../shell/parse.ts';
import { matchCommand, type RuleMatch } from './command-match.ts';

/** Any other variable may choose a program to run, as PATH and GIT_EXTERNAL_DIFF do. */
const HARMLESS_ASSIGNMENT = /^(?:(?:LC_[A-Z]+|LANG|TZ|NO_COLOR|COLUMNS)=[\w./+-]*|(?:GIT_|GH_)?PAGER=(?:cat)?)$/;
const HARMLESS_OUTPUT = /^(?:2>&1|[12]?>>?\/dev\/null)$/;

export interface JudgedPipeline extends Pipeline {
  /** Its output goes to the model, and nothing limits how much there is. */
  unbounded: boolean;
  /** It can go on for very long: it is a walk or a history that no filter narrows, or it reads an endless device. */
  runsAway: boolean;
  /** Why RTK's answer cannot stand for its own. Absent when it can. */
  againstRtk?: string;
  answersInStatus: boolean;
  /** Set when all it does is show one file, or lines of it. */
  shownFile?: string;
}

export type Verdict =
  /** Every part is read-only, and at least one sends the model output of any size. */
  | { kind: 'unbounded'; reason: string; pipelines: JudgedPipeline[] }
  | { kind: 'bounded'; reason: string }
  | { kind: 'other'; reason: string };

function isInput({ operator, target }: Redirect): boolean {
  // zsh reads `<1-9>` as a pattern, and bash opens a connection for `/dev/tcp/…`.
  return operator === '<' && !/^(?:\/dev\/(?!null$)|[\d-]*$)|\$/.test(target);
}

function discardsOutput({ redirects }: SimpleCommand): boolean {
  return redirects.some(({ operator }) => /^1?>/.test(operator));
}

function readsEndlessDevice({ args }: SimpleCommand): boolean {
  return args.some(({ value }) => /^\/dev\/(?:zero|u?random)$/.test(value));
}

function judgeStage(stage: SimpleCommand, at: number, stages: readonly SimpleCommand[]): RuleMatch {
  const other = (reason: string): RuleMatch => ({ kind: 'other', reason });
  if (!stage.assignments.every((text) => HARMLESS_ASSIGNMENT.test(text))) return other('it sets a variable');
  if (!stage.redirects.every((each) => isInput(each) || HARMLESS_OUTPUT.test(each.operator + each.target))) {
    return other('it redirects to a file or a descriptor');
  }
  const changesShell = stage.name.value === 'cd' && stages.length > 1;
  if (changesShell || (discardsOutput(stage) && at < stages.length - 1)) {
    return other('it would mean something else in zsh');
  }
  const match = matchCommand(stage);
  if (match.kind === 'other' || !match.readsStdin) return match;
  if (stage.redirects.some(isInput)) return { ...match, readsStdin: false };
  return at === 0 ? other(`${stage.name.value} would wait for its standard input`) : match;
}

/** Gives the reason if the pipeline is not read-only. */
function judgePipeline(pipeline: Pipeline): JudgedPipeline | string {
  let judged: JudgedPipeline = { ...pipeline, unbounded: false, runsAway: false, answersInStatus: false };
  for (const [at, stage] of pipeline.stages.entries()) {
    const match = judgeStage(stage, at, pipeline.stages);
    if (match.kind === 'other') return match.reason;
    const { rule, readsStdin, shownFile } = match;
    const isBare = at === 0 && stage.redirects.length === 0;
    // A filter gives about as much as it is given.
    const unbounded = rule.output === 'unbounded' && !discardsOutput(stage) && (judged.unbounded || !readsStdin);
    judged = {
      ...pipeline,
      unbounded,
      runsAway: unbounded && ((at === 0 && match.runsAway) || pipeline.stages.some(readsEndlessDevice)),
      againstRtk: at === 0 ? match.againstRtk : 'RTK is not known to be faithful after a pipe',
      answersInStatus: rule.answersInStatus === true && stage.assignments.length === 0,
      shownFile: isBare ? shownFile : undefined,
    };
  }
  return judged;
}

/** Decides from the built-in rules whether a command line is worth rewriting, and safe to. Unknown means `other`. */
export function judgeCommand(command: string): Verdict {
  const line = parseLine(command);
  if (line.kind === 'unsupported') return { kind: 'other', reason: line.reason };
  const pipelines: JudgedPipeline[] = [];
  for (const pipeline of line.pipelines) {
    const judged = judgePipeline(pipeline);
    if (typeof judged === 'string') return { kind: 'other', reason: judged };
    pipelines.push(judged);
  }
  if (!pipelines.some((pipeline) => pipeline.unbounded)) {
    return { kind: 'bounded', reason: 'it is read-only, and its output is already bounded' };
  }
  return { kind: 'unbounded', reason: 'it is read-only, and its output is unbounded', pipelines };
}
