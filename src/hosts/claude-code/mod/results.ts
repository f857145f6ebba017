import { isOwnTool, mayReadStore } from '../../../artifacts/store-names.ts';
import { shortenedNotice } from '../../../core/notices.ts';
import { isDataFile } from '../../../pipeline/spill/data-files.ts';
import { HOST_SPILL_CHARS, savedFileIn } from '../host-view.ts';
import { callLabel } from '../wording.ts';
import { askAbout, session, tell, withContext } from './bridge.ts';
import type { AppendedRow, ClassicAnswer, ContentBlock, Engine, Next, ToolPayload } from './engine.ts';
import { beforeRequest, keepWarm } from './keep-warm.ts';
import { extendLifetimeAfterWait } from './lifetime.ts';
import { type Answer, FETCH_TOOL, type ModConfig } from './protocol.ts';
import { recentCalls } from './recent-calls.ts';
import { originals } from './rewrites.ts';
import { threadOf } from './threads.ts';
import { wayBack } from './way-back.ts';

const SPILLED_TOOLS = /^(?:Bash|PowerShell|Read|Grep|Glob|WebFetch|mcp__.*)$/;

/** Texts that wait for the client to record their result, each with the text that it replaces. */
const replacements = recentCalls<{ text: string; original: string }>();
/**
 * MCP calls whose results wait to be recorded. A tool may declare a limit of its own, which no hook is told, so only the
 * record shows whether the client sent a result whole.
 */
const unrecorded = recentCalls<ToolPayload>();

function readContent({ tool_response }: ToolPayload): string {
  const content = (tool_response as { file?: { content?: unknown } } | undefined)?.file?.content;
  return typeof content === 'string' ? content : '';
}

/** Errs towards asking: the child has the last word. */
function needsChild(payload: ToolPayload, { settings, artifactsFolder }: ModConfig): boolean {
  const { tool_name: tool, tool_input: input } = payload;
  if (!SPILLED_TOOLS.test(tool) || tool === FETCH_TOOL) return false;
  const subject = String(input.command ?? input.file_path ?? input.path ?? '');
  if (isOwnTool(tool) || mayReadStore(subject, artifactsFolder)) return true;
  const content =
    tool === 'Read' ? readContent(payload) : (payload.error ?? JSON.stringify(payload.tool_response ?? ''));
  if (content.length < settings.minReduceChars) return false;
  if (tool.startsWith('mcp__')) return settings.maxInlineChars < HOST_SPILL_CHARS.mcp || settings.mode === 'tidy';
  if (tool !== 'Read') return true;
  if (input.offset !== undefined || input.limit !== undefined) return false;
  return settings.autoLimitReadByDefault || isDataFile(subject, content);
}

/** A subagent's calls are not on the screen, so neither are their notes. */
function noteShortened($: Engine, payload: ToolPayload, artifact: string): void {
  if (payload.agent_id) return;
  session.lastShortened = artifact;
  if (session.config?.settings.showActivity) tell($, shortenedNotice(callLabel(payload), artifact, '/spillway:show'));
}

async function shortened($: Engine, payload: ToolPayload): Promise<Answer<'result'>> {
  const way = await wayBack($, payload, [payload.tool_name]);
  const answer = (way && (await askAbout($, payload, 'result', { call: payload, way }))) ?? {};
  if (answer.artifact) noteShortened($, payload, answer.artifact);
  return answer;
}

/** Runs after the user's own hooks, and stands aside if one of them replaced the result. */
export async function onResult(
  $: Engine,
  ran: ToolPayload,
  next: Next<ToolPayload, ClassicAnswer>,
): Promise<ClassicAnswer> {
  // The user's hooks are told of the command as the model wrote it.
  const original = originals.get(ran.tool_use_id);
  const payload = original ? { ...ran, tool_input: original } : ran;
  const answer = await next(payload);
  session.permissionMode = payload.permission_mode;
  // The client keeps the time of the main thread's requests alone. A subagent's follow its results.
  if (payload.agent_id) await beforeRequest($, payload.agent_id);
  else {
    keepWarm($, threadOf(undefined));
    await extendLifetimeAfterWait($);
  }
  if (answer.updatedToolOutput !== undefined || answer.updatedMCPToolOutput !== undefined) return answer;
  if (!session.config?.active) return answer;
  if (payload.tool_name.startsWith('mcp__') && !isOwnTool(payload.tool_name))
    unrecorded.set(payload.tool_use_id, { ...payload, tool_response: undefined });
  if (!needsChild(payload, session.config)) return answer;
  const { output, context, text } = await shortened($, payload);
  if (text !== undefined)
    replacements.set(payload.tool_use_id, { text, original: payload.error ?? readContent(payload) });
  return withContext(output === undefined ? answer : { ...answer, updatedToolOutput: output }, context);
}

/** Goes by words, in order, because the client numbers lines and drops control characters on the way here. */
function hasEveryWord(recorded: string, original: string): boolean {
  let from = 0;
  for (const [word] of original.matchAll(/\w+/g)) {
    const at = recorded.indexOf(word, from);
    if (at < 0) return false;
    from = at + word.length;
  }
  return true;
}

async function withReplacement($: Engine, block: ContentBlock): Promise<ContentBlock> {
  const call = unrecorded.get(block.tool_use_id ?? '');
  if (call && typeof block.content === 'string' && savedFileIn(block.content)) {
    const { output } = await shortened($, { ...call, tool_response: block.content });
    return typeof output === 'string' ? { ...block, content: output } : block;
  }
  const waiting = replacements.get(block.tool_use_id ?? '');
  // If the text is no longer the one that we shortened, another mod has changed it, and its change stands.
  const isUnchanged = waiting && typeof block.content === 'string' && hasEveryWord(block.content, waiting.original);
  return isUnchanged ? { ...block, content: waiting.text } : block;
}

/** The only place where a failure's text, a Read's numbering or the client's cut can be replaced. The error flag stays as it was. */
export async function onAppend($: Engine, row: AppendedRow, next: Next<AppendedRow, object>): Promise<object> {
  const content = await Promise.all(row.message.content.map((block) => withReplacement($, block)));
  const changed = content.some((block, at) => block !== row.message.content[at]);
  return next(changed ? { ...row, message: { ...row.message, content } } : row);
}
