import { LRUCache } from 'lru-cache';
import { objectionToReplacing, type Sight } from '../../compression/sweep/swept-files.ts';
import { sweepsUnasked } from '../../config/sweeps-unasked.ts';
import type { HostCapabilities } from '../../core/capabilities.ts';
import { MAX_CONTEXT_CHARS } from '../../core/limits.ts';
import { asName } from '../../sessions/fields.ts';
import { FETCH_NAME } from '../kit/fetch-tool.ts';
import { guardWrites } from '../kit/guard-writes.ts';
import { contextFrom, type Respond, runTask, type SessionStep } from '../kit/in-process.ts';
import { sweepRequest } from '../kit/request-sweep.ts';
import { classifyCall } from '../kit/tool-calls.ts';
import type { CompactionConfig, Model, OpencodeHooks, OpencodeInput, UserMessage } from './api.ts';
import { accessToFetch, fetchTool } from './fetch-tool.ts';
import { keepUsage } from './keep-usage.ts';
import { KINDS } from './messages.ts';
import { HISTORY, promptFacts } from './sweep.ts';
import { afterCall, beforeCall, type EventBase } from './tool-exchanges.ts';

const HOST = 'opencode';
const MAX_SESSIONS = 500;
/** opencode judges a rewritten command afresh, and shows it to the model as the model's own. */
const CAN: HostCapabilities = { rewrite: 'none', replace: true, maxContextChars: MAX_CONTEXT_CHARS };

interface Session {
  sights?: Sight[];
  started?: boolean;
  /** A subagent's prompts are written by a model, so they hold no rule or wish of the user's. */
  isSubagent?: boolean;
  parent?: string;
  model?: Model;
  /** Whether the next messages that we are shown are for the summariser. */
  isCompacting?: boolean;
  /** Whether the model's next text is a summary. */
  summarising?: boolean;
  lastMessage?: string;
}

function typedText({ parts }: UserMessage): string {
  const typed = parts.flatMap(({ type, text, synthetic }) => (type === 'text' && !synthetic ? [text] : [])).join('\n');
  // `opencode run` puts quotes around an argument that has spaces.
  return /^"[^"]*"$/.test(typed.replaceAll('\\"', '')) ? typed.slice(1, -1).replaceAll('\\"', '"') : typed;
}

export async function opencodeHooks(
  { client, directory }: OpencodeInput,
  respond: Respond,
  env: NodeJS.ProcessEnv,
): Promise<OpencodeHooks> {
  const sessions = new LRUCache<string, Session>({ max: MAX_SESSIONS, memoMethod: () => ({}) });
  const baseOf = (session: string): EventBase => ({
    origin: { host: HOST, session, cwd: directory, model: sessions.get(session)?.model?.id },
    can: CAN,
  });
  // Only a stub needs the tool, and its description is paid for in every request.
  const hasTool = await runTask(
    { respond, env },
    baseOf('').origin,
    'start',
    ({ settings }) => settings.enabled && sweepsUnasked(settings),
  );
  const tool = fetchTool({ client, respond, env }, (session) => baseOf(session).origin);
  let compaction: CompactionConfig = {};
  const notify = (message: string): void => {
    client.tui.showToast({ body: { message, variant: 'info' } }).catch(() => 'There is no screen to show it on.');
  };
  const tell = async (session: string, step: SessionStep): Promise<string> =>
    String((await respond(HOST, () => contextFrom({ ...step, ...baseOf(session) }, notify), env)) ?? '');

  async function start(id: string, session: Session): Promise<string> {
    session.started = true;
    const [about, history] = await Promise.all([
      client.session.get({ path: { id } }),
      client.session.messages({ path: { id }, query: { limit: 1 } }),
    ]).catch(() => []);
    session.parent = about?.data?.parentID;
    session.isSubagent = about?.data?.parentID !== undefined;
    if (session.isSubagent) return '';
    return tell(id, { kind: 'session-start', source: history?.data?.length === 0 ? 'startup' : 'resume' });
  }

  return {
    tool: hasTool ? { [FETCH_NAME]: tool } : undefined,

    async config(config) {
      compaction = config.compaction ?? {};
    },

    async 'experimental.chat.messages.transform'(_input, { messages: rows }) {
      const id = rows[0]?.info.sessionID;
      if (typeof id !== 'string') return;
      const session = sessions.memo(id);
      const { isCompacting } = session;
      session.isCompacting = false;
      const prompt = rows.findLast(({ info }) => info.role === 'user')?.info;
      const access = hasTool ? await accessToFetch(client, id, prompt) : 'deny';
      const canFetch = isCompacting || !access ? undefined : access === 'allow';
      // With opencode clearing old results too, each of us would break the cache.
      const facts = isCompacting || compaction.prune ? undefined : () => promptFacts(client, rows, compaction);
      // A new process has not been told the model yet.
      const origin = { ...baseOf(id).origin, model: asName(rows.findLast(({ info }) => info.modelID)?.info.modelID) };
      const sent = await sweepRequest({ respond, env, notify }, { origin, format: HISTORY, rows, canFetch, facts });
      Object.assign(rows, sent.rows);
      if (!isCompacting) session.sights = sent.sights;
    },

    async 'tool.execute.before'(call, { args }) {
      const objection = objectionToReplacing(
        sessions.get(call.sessionID)?.sights ?? [],
        directory,
        classifyCall(KINDS, '', call.tool, args),
      );
      if (objection) throw new Error(objection);
      const base = baseOf(call.sessionID);
      const writing = {
        origin: () => base.origin,
        tool: call.tool,
        input: args,
        refuse: (reason: string) => new Error(reason),
      };
      const decode = () => guardWrites(beforeCall(base, call, args), writing);
      const refusal = await respond(HOST, decode, env);
      // A throw is how a plugin stops a call. The model gets its message as the tool's error.
      if (refusal instanceof Error) throw refusal;
    },

    'tool.execute.after': (call, output) =>
      respond(HOST, () => afterCall(baseOf(call.sessionID), call, output, env), env),

    async 'chat.message'({ sessionID }, output) {
      const session = sessions.memo(sessionID);
      const opening = session.started ? '' : await start(sessionID, session);
      if (session.isSubagent) return;
      const added = await tell(sessionID, { kind: 'prompt', text: typedText(output) });
      const text = [opening, added].filter(Boolean).join('\n\n');
      // Parts are sorted by their ids.
      const id = `${output.parts.at(-1)?.id ?? `prt_${output.message.id}`}_spillway`;
      if (text) output.parts.push({ id, sessionID, messageID: output.message.id, type: 'text', text, synthetic: true });
    },

    async 'chat.params'({ sessionID, agent, model }) {
      if (agent === 'title') return;
      Object.assign(
        sessions.memo(sessionID),
        agent === 'compaction' ? { summarising: true } : { model, summarising: false },
      );
    },

    async 'experimental.session.compacting'({ sessionID }, output) {
      sessions.memo(sessionID).isCompacting = true;
      // Beside another plugin's own prompt, the host would not send ours.
      if (output.prompt !== undefined) return;
      const contract = await tell(sessionID, { kind: 'compact', trigger: 'auto' });
      if (contract) output.context.push(contract);
    },

    /** A turn carries on after a compaction with no new prompt, so what the new context needs joins the summary. */
    async 'experimental.text.complete'({ sessionID }, output) {
      const session = sessions.memo(sessionID);
      if (!session.summarising) {
        session.lastMessage = output.text;
        return;
      }
      session.summarising = false;
      const restored = await tell(sessionID, { kind: 'session-start', source: 'compact' });
      if (restored) output.text += `\n\n${restored}`;
    },

    async event({ event }) {
      const info = event.type === 'message.updated' ? event.properties?.info : undefined;
      const owner = String(info?.sessionID);
      if (info) await respond(HOST, () => keepUsage(baseOf(owner).origin, info, sessions.get(owner)?.parent), env);
      const id = event.type === 'session.idle' ? event.properties?.sessionID : undefined;
      const session = id === undefined ? undefined : sessions.get(id);
      if (!id || session?.lastMessage === undefined) return;
      const { lastMessage } = session;
      session.lastMessage = undefined;
      if (!session.isSubagent) await tell(id, { kind: 'turn-end', lastMessage });
    },
  };
}
