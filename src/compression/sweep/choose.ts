import { ownCommandRead } from '../../artifacts/own-read.ts';
import type { Settings } from '../../config/schema.ts';
import { clipped } from '../../core/lines.ts';
import { total } from '../../core/lists.ts';
import { markersIn, openingMarker } from '../../core/marker.ts';
import { estimateTokens } from '../../core/token-estimate.ts';
import { STUB_TOKENS } from '../../cost/costs.ts';
import { tokenScale } from '../../cost/token-scale.ts';
import { isLeftAlone } from '../../rules/left-alone.ts';
import { isSecretSource } from '../../rules/secrets.ts';
import type { CallKind, Message, ToolCall } from '../../sessions/message.ts';
import { isStillRunning } from '../outcome.ts';
import { type ToolUse, toolUsesOf } from '../tool-uses.ts';

/** A shorter text would free little more than its stub takes. */
const LONG_CHARS = 240;
const COMMAND_START_CHARS = 100;
const INPUT_STUB_TOKENS = 21;
const IMAGE_TOKENS = 1200;

/** Tools that report on the world or change it. Any other, an MCP tool too, may carry instructions or the user's answer. */
const SWEPT_KINDS: readonly CallKind[] = ['shell', 'read', 'search', 'fetch', 'edit'];
const INSTRUCTIONS =
  /\b(?:SKILL|CLAUDE|AGENTS?|GEMINI|PLAN|MEMORY|CONTEXT|SYSTEM|instructions)(?:\.\w+)?\.md\b|\.\w+rules\b|\b(?:skills|plans|rules|memory|memories)[\\/]\S{0,200}(?:\.mdc?\b|\*)|\.(?:claude|cursor|opencode|pi|agents|codex|gemini)[\\/](?!worktrees)/i;
const PATCHED_FILE = /^\*\*\* \w+ File: .+$/gm;
const STARTS_JOB = /[^&>|]&(?:\s|$)/;

interface SweepOptions {
  settings: Settings;
  /** Sizes are in this model's tokens. */
  model: string | undefined;
  /** Whether the store would give a text back as it is. A secret would come back as a mask. */
  comesBack?(text: string): boolean;
}

interface SweepItem {
  /** `result`: the call's result, with its images. `input`: the long strings of its input. */
  part: 'result' | 'input';
  use: ToolUse;
  tokens: number;
  /** Net of what is left in its place. */
  freedTokens: number;
}

export interface SweepPlan {
  /** In the order of the conversation. */
  items: SweepItem[];
  freedTokens: number;
}

/** Maps each string of an input. Its place among them names it in a stored sweep. */
export function mapStrings(input: unknown, replace: (text: string, place: number) => string): ToolCall['input'] {
  let place = 0;
  const revive = (_name: string, value: unknown): unknown =>
    typeof value === 'string' ? replace(value, place++) : value;
  return JSON.parse(JSON.stringify(input), revive);
}

/** So that the call still says what it did, a command keeps its first line, and a patch the names of its files. */
function startOf({ command }: ToolCall, text: string): string {
  const lines =
    text === command ? [clipped(text.split('\n', 1)[0] ?? '', COMMAND_START_CHARS)] : text.match(PATCHED_FILE);
  return lines ? `${lines.join('\n')}\n` : '';
}

/** The strings of an input that move. An edit's old and new text go together, or only the outdated code would show. */
export function movingStrings(call: ToolCall): { place: number; text: string; keptStart: string }[] {
  const strings: string[] = [];
  mapStrings(call.input, (text, place) => (strings[place] = text));
  const isLong = (text: string): boolean => text.length > LONG_CHARS && text !== call.path;
  if (!strings.some(isLong) || strings.some((text) => markersIn(text).length > 0)) return [];
  return strings.flatMap((text, place) => {
    const moves = call.kind === 'edit' ? text !== '' && text !== call.path : isLong(text);
    return moves ? [{ place, text, keptStart: startOf(call, text) }] : [];
  });
}

function mustStay(use: ToolUse, settings: Settings): boolean {
  const { kind, name, command, path, target, input, result } = use;
  const read = ownCommandRead(name, command ?? '');
  if (read ? read !== 'fetch-back' : !SWEPT_KINDS.includes(kind)) return true;
  if (isSecretSource(command ?? path ?? '', { settings })) return true;
  const isTask = kind === 'shell' && (isStillRunning(use, result) || STARTS_JOB.test(command?.split('<<')[0] ?? ''));
  const namesInstructions = INSTRUCTIONS.test([command, path, target, input.path].join(' '));
  return result.neverRan === true || isTask || namesInstructions || isLeftAlone(name, command, settings);
}

/**
 * Says which parts of a conversation a sweep moves: old results and long inputs, wherever a stub is smaller. What stays is
 * every message's text, every call, the latest replies, and whatever `mustStay`.
 */
export function chooseSweep(messages: readonly Message[], options: SweepOptions): SweepPlan {
  const { settings, model, comesBack = () => true } = options;
  const count = (text: string): number => Math.round(estimateTokens(text) * tokenScale(model));
  const replies = messages.flatMap(({ role }, at) => (role === 'assistant' ? [at] : []));
  const firstRecent = replies[Math.max(0, replies.length - settings['longSessions.keepRecent'])] ?? messages.length;
  const inputOf = (use: ToolUse): SweepItem[] => {
    const strings = settings['longSessions.sweepEdits'] ? movingStrings(use) : [];
    if (!strings.every(({ text }) => comesBack(text))) return [];
    const tokens = count(strings.map(({ text }) => text).join('\n'));
    const left = total(strings, ({ keptStart }) => count(keptStart) + INPUT_STUB_TOKENS);
    return [{ part: 'input', use, tokens, freedTokens: tokens - left }];
  };
  const resultOf = (use: ToolUse): SweepItem[] => {
    const { text, images = [], isPinned } = use.result;
    const isBulky = text.length > LONG_CHARS || images.length > 0;
    if (!isBulky || isPinned || openingMarker(text)?.isStub || !comesBack(text)) return [];
    const tokens = count(text) + images.length * IMAGE_TOKENS;
    return [{ part: 'result', use, tokens, freedTokens: tokens - STUB_TOKENS }];
  };
  const items = toolUsesOf(messages)
    .filter((use) => use.position < firstRecent && !mustStay(use, settings))
    .flatMap((use) => [...inputOf(use), ...resultOf(use)])
    .filter(({ freedTokens }) => freedTokens > 0);
  return { items, freedTokens: total(items, ({ freedTokens }) => freedTokens) };
}
