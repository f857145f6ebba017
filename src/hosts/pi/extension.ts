import { noteParent } from '../../artifacts/lineage.ts';
import { objectionToReplacing, type Sight } from '../../compression/sweep/swept-files.ts';
import { isDisabled } from '../../config/home.ts';
import type { Origin } from '../../core/events.ts';
import { MAX_CONTEXT_CHARS } from '../../core/limits.ts';
import { paragraphs } from '../../core/markdown.ts';
import { fetchBack } from '../../pipeline/spill/fetch-back.ts';
import type { Fields } from '../../sessions/fields.ts';
import { FETCH_DESCRIPTION, FETCH_FAILED, FETCH_NAME, FETCH_SCHEMA } from '../kit/fetch-tool.ts';
import { contextFrom, type EventBase, type Respond, runTask, type SessionStep } from '../kit/in-process.ts';
import { type Request, sweepRequest } from '../kit/request-sweep.ts';
import { classifyCall } from '../kit/transcript-parts.ts';
import type { PiApi, PiContext } from './api.ts';
import { addRestored, prepareForSummary, RESTORED_ENTRY } from './carry-over.ts';
import { HISTORY, promptFacts } from './sweep.ts';
import { afterCall, beforeCall, refusal } from './tool-exchanges.ts';
import { reader, TOOL_KINDS } from './transcript.ts';

const HOST = 'pi';

type Door = { respond: Respond; env: NodeJS.ProcessEnv };

function originOf({ cwd, model, sessionManager }: PiContext): Origin {
  const [session, transcript] = [sessionManager.getSessionId(), sessionManager.getSessionFile()];
  return { host: HOST, session, cwd, model: model?.id, transcript, hostCopies: transcript ? undefined : [] };
}

function registerFetchTool(pi: PiApi, door: Door): void {
  pi.registerTool({
    name: FETCH_NAME,
    label: 'Spillway',
    description: FETCH_DESCRIPTION,
    parameters: FETCH_SCHEMA,
    async execute(callId, input, _signal, _onUpdate, context) {
      const origin = originOf(context);
      const call = { callId, toolName: FETCH_NAME, input };
      const answer = await runTask(door, origin, 'fetch', (runtime) => fetchBack(runtime, origin, call));
      if (!answer || answer.isError) throw new Error(answer?.text ?? FETCH_FAILED);
      const { text, image } = answer;
      const block = image ? { type: 'image', data: image.base64, mimeType: image.mediaType } : { type: 'text', text };
      return { content: [block], details: {} };
    },
  });
}

/** pi calls this again for each session that it opens. */
export async function extendPi(pi: PiApi, respond: Respond, env: NodeJS.ProcessEnv): Promise<void> {
  const door = { respond, env };
  let sights: Sight[] = [];
  let hasStarted = false;

  const has = (tool: string): boolean => pi.getActiveTools().includes(tool);
  const baseOf = (context: PiContext): EventBase => ({
    origin: originOf(context),
    can: {
      // pi has no permissions of its own, but an extension that adds some may see the call after us.
      rewrite: 'none',
      replace: true,
      maxContextChars: MAX_CONTEXT_CHARS,
      fetchTool: has(FETCH_NAME) ? FETCH_NAME : undefined,
    },
  });
  const notifier = (context: PiContext) => (notice: string) => context.ui.notify(notice, 'info');
  const tell = async (context: PiContext, step: SessionStep, notify = notifier(context)): Promise<string> =>
    String((await respond(HOST, () => contextFrom({ ...step, ...baseOf(context) }, notify), env, { reader })) ?? '');
  const swept = (context: PiContext, request: Omit<Request<Fields>, 'origin' | 'format'>) =>
    sweepRequest({ ...door, notify: notifier(context) }, { ...request, format: HISTORY, origin: originOf(context) });

  // Previews in a resumed session name the tool, whatever the settings say now.
  if (!isDisabled(env)) registerFetchTool(pi, door);

  pi.on('before_agent_start', async ({ prompt }, context) => {
    const isResumed = HISTORY.read(context.sessionManager.getBranch().map(({ message }) => Object(message))).length > 0;
    const origin = originOf(context);
    const parent = reader.sessionAt?.(context.sessionManager.getHeader?.()?.parentSession ?? '');
    if (parent) await runTask(door, origin, 'fork', ({ home }) => noteParent(home, origin.session, parent));
    const source = isResumed ? 'resume' : 'startup';
    const opening = hasStarted ? '' : await tell(context, { kind: 'session-start', source });
    hasStarted = true;
    const content = paragraphs(opening, prompt && (await tell(context, { kind: 'prompt', text: prompt })));
    return content ? { message: { customType: 'spillway', content, display: false } } : undefined;
  });

  pi.on('tool_call', async (call, context) => {
    const classified = classifyCall(TOOL_KINDS, '', call.toolName, call.input);
    const objection = objectionToReplacing(sights, context.cwd, classified);
    return objection ? refusal(objection) : respond(HOST, () => beforeCall(baseOf(context), call, env), env);
  });

  pi.on('tool_result', async (result, context) => {
    // Nothing is hidden from an agent that has no way to get it back.
    const decode = () => (has(FETCH_NAME) || has('read') ? afterCall(baseOf(context), result) : undefined);
    return respond(HOST, decode, env);
  });

  pi.on('context', async ({ messages: rows }, context) => {
    const sent = await swept(context, { rows, canFetch: has(FETCH_NAME), facts: () => promptFacts(pi, context) });
    sights = sent.sights;
    // Given new messages, pi would move its system messages, which costs the cache.
    for (const [place, row] of rows.entries()) Object.assign(row, sent.rows[place]);
    addRestored(rows, context.sessionManager.getBranch());
  });

  pi.on('agent_end', async ({ messages }, context) => {
    const lastMessage = HISTORY.read(messages).findLast(({ role }) => role === 'assistant')?.text;
    if (lastMessage) await tell(context, { kind: 'turn-end', lastMessage });
  });

  pi.on('session_before_compact', async ({ preparation, reason }, context) => {
    await runTask(door, originOf(context), 'compact', (runtime) => prepareForSummary(runtime, baseOf(context), reason));
    // Without its stubs, a history that was swept may be too long for the summariser.
    for (const part of ['messagesToSummarize', 'turnPrefixMessages'] as const)
      preparation[part] = (await swept(context, { rows: preparation[part], canFetch: undefined })).rows;
  });

  pi.on('session_compact', async (_event, context) => {
    // The notice would name a slash command that pi does not have.
    const text = await tell(context, { kind: 'session-start', source: 'compact' }, () => undefined);
    if (text) pi.appendEntry(RESTORED_ENTRY, { version: 1, text });
  });

  pi.on('session_shutdown', async ({ reason }, context) => {
    if (hasStarted && reason !== 'reload') await tell(context, { kind: 'session-end' });
  });
}
