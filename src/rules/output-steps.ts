import rule from '../../rules/command-output.json' with { type: 'json' };
import type { Step } from '../core/reduction.ts';
import { simpleCommands } from '../shell/commands.ts';
import { EXPANSION, printingPipelines, type Stages } from '../shell/printing-pipelines.ts';

const MAX_STAGE_CHARS = 2000;
const MAX_NESTED_WRAPPERS = 6;

function patternFor(list: Exclude<keyof typeof rule, 'version' | 'about' | 'examples'>): RegExp {
  return new RegExp(rule[list].join('|'));
}

/** A command's words as one line, first as written and then with each wrapper, such as `sudo`, taken off. */
export function unwrappedForms(words: readonly string[]): string[] {
  const forms = [words.join(' ').slice(0, MAX_STAGE_CHARS).replace(/\s+/g, ' ')];
  while (forms.length <= MAX_NESTED_WRAPPERS) {
    const last = forms.at(-1) as string;
    const inner = last.replace(patternFor('wrappers'), '');
    if (inner === last) break;
    forms.push(inner);
  }
  return forms;
}

function labelStep(words: readonly string[]): Step {
  const text = words.filter((word) => !/^-[neE]+$/.test(word)).join(' ');
  return { prints: 'label', pieces: text.replaceAll('\\n', '').trim().split(EXPANSION) };
}

/** The last command that does more than pass its input on decides: hits from a test run's output are an answer. */
function stepsOfPipeline(stages: Stages): Step[] {
  if (stages.length === 1 && stages[0]?.[0] === 'echo') return [labelStep(stages[0].slice(1))];
  const commands = stages.map((words) => unwrappedForms(words).at(-1) ?? '');
  const source = commands.findLast((command, at) => at === 0 || !patternFor('passesThrough').test(command)) ?? '';
  if (patternFor('silent').test(source)) return [];
  const prints = (['answer', 'log'] as const).find((kind) => patternFor(kind).test(source)) ?? 'unknown';
  return [{ prints, isBounded: commands.some((command) => patternFor('bounded').test(command)) }];
}

/** Whether a command line runs a build, a test run or the like, wherever it sends the output. */
export function runsCheck(command: string): boolean {
  return simpleCommands(command).some((words) => stepsOfPipeline([words])[0]?.prints === 'log');
}

/** What each part of a command line prints: an answer, a log, a label, or something that only its content can tell. */
export function stepsOf(command: string): Step[] {
  return printingPipelines(command).flatMap(stepsOfPipeline);
}
