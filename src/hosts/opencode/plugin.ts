import { LRUCache } from 'lru-cache';
import { noteAncestry } from '../../artifacts/ancestry.ts';
import { judgeArtifacts } from '../../artifacts/judge.ts';
import { noteParent } from '../../artifacts/lineage.ts';
import { mayReadStore } from '../../artifacts/store-names.ts';
import { objectionToReplacing, type Sight } from '../../compression/sweep/swept-files.ts';
import { spillwayHome } from '../../config/home.ts';
import type { Runtime } from '../../config/runtime.ts';
import { sweepsUnasked } from '../../config/schema.ts';
import type { HostCapabilities } from '../../core/events.ts';
import { MAX_CONTEXT_CHARS } from '../../core/limits.ts';
import { asCount, asFields, asName } from '../../sessions/fields.ts';
import type { Message } from '../../sessions/message.ts';
import { artifactsFolder } from '../../store/layout.ts';
import { atSessionEnd } from '../kit/command-hooks/exchanges.ts';
import { FETCH_NAME } from '../kit/fetch-tool.ts';
import { guardCall } from '../kit/guard-store.ts';
import { contextFrom, type EventBase, type Respond, runTask, type SessionStep } from '../kit/in-process.ts';
import { sweepRequest } from '../kit/request-sweep.ts';
import { classifyCall } from '../kit/transcript-parts.ts';
import type { CompactionConfig, Model, OpencodeHooks, OpencodeInput, UserMessage } from './api.ts';
import { removeCopies } from './fetch-back.ts';
import { fetchTool } from './fetch-tool.ts';
import { sessionStore } from './folders.ts';
import { keepUsage } from './keep-usage.ts';
import { KINDS } from './messages.ts';
import { accessToFetch, deniedBy, rulesOf } from './permissions.ts';
import { HISTORY, promptFacts } from './sweep.ts';
import { afterCall, beforeCall, pointAtArtifact } from './tool-exchanges.ts';

const HOST = 'opencode';
const MAX_SESSIONS = 500;
/** opencode judges a rewritten command afresh, and shows it to the model as the model's own. */
const CAN: HostCapabilities = { rewrite: 'none', replace: true, maxContextChars: MAX_CONTEXT_CHARS };

interface Session {
  sights?: Sight[];
  started?: boolean;
  /** Set for a subagent, whose prompts are written by a model, so they hold no rule or wish of the user's. */
  parent?: string;
  /** The agent that answers the latest prompt. */
  agent?: unknown;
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
  input: OpencodeInput,
  respond: Respond,
  env: NodeJS.ProcessEnv,
): Promise<OpencodeHooks> {
  const { client, directory } = input;
  const door = { respond, env };
  const hostCopies = env.OPENCODE_DB === ':memory:' ? [] : [sessionStore(env)];
  const sessions = new LRUCache<string, Session>({ max: MAX_SESSIONS, memoMethod: () => ({}) });
  const baseOf = (session: string): EventBase => ({
    origin: { host: HOST, session, cwd: directory, model: sessions.get(session)?.model?.id, hostCopies },
    can: CAN,
  });
  // Only a stub needs the tool, and its description is paid for in every request.
  const sweeps = ({ settings }: Runtime): boolean => settings.enabled && sweepsUnasked(settings);
  const hasTool = await runTask(door, baseOf('').origin, 'start', sweeps);
  const tool = fetchTool({ ...input, ...door }, (session) => baseOf(session).origin);
  let compaction: CompactionConfig = {};
  const notify = (message: string): void => {
    client.tui.showToast({ body: { message, variant: 'info' } }).catch(() => 'There is no screen to show it on.');
  };
  const tell = async (session: string, step: SessionStep, can = CAN, conversation?: Message[]): Promise<string> =>
    String(
      (await respond(HOST, () => contextFrom({ ...step, ...baseOf(session), can }, notify), env, { conversation })) ??
        '',
    );

  /** With what earlier compactions dropped. If opencode does not tell, the notes come from our own log of the dialogue. */
  async function conversationOf(id: string): Promise<Message[]> {
    if (sessions.get(id)?.parent) return [];
    try {
      return HISTORY.read((await client.session.messages({ path: { id } })).data ?? []);
    } catch {
      return [];
    }
  }

  async function start(id: string, session: Session): Promise<string> {
    session.started = true;
    const [about, history] = await Promise.all([
      client.session.get({ path: { id } }),
      client.session.messages({ path: { id } }),
    ]).catch(() => []);
    session.parent = about?.data?.parentID;
    const { parent } = session;
    if (parent) {
      // A subagent's report may name what it stored, and its prompt what its parent did.
      await runTask(door, baseOf(id).origin, 'subagent', ({ home }) => {
        noteParent(home, id, parent);
        noteParent(home, parent, id);
      });
      return '';
    }
    const passages = (history?.data ?? []).map((row) => ({
      content: row.parts,
      since: asCount(asFields(row.info.time).created),
    }));
    await runTask(door, baseOf(id).origin, 'fork', ({ home }) => noteAncestry(home, id, passages));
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
      session.agent = prompt?.agent;
      const access = hasTool ? accessToFetch(await rulesOf(client, id, session.agent), prompt) : 'deny';
      const canFetch = isCompacting || !access ? undefined : access === 'allow';
      // With opencode clearing old results too, each of us would break the cache.
      const facts = isCompacting || compaction.prune ? undefined : () => promptFacts(client, rows, compaction);
      // A new process has not been told the model yet.
      const origin = { ...baseOf(id).origin, model: asName(rows.findLast(({ info }) => info.modelID)?.info.modelID) };
      const sent = await sweepRequest({ ...door, notify }, { origin, format: HISTORY, rows, canFetch, facts });
      Object.assign(rows, sent.rows);
      if (!isCompacting) session.sights = sent.sights;
    },

    async 'shell.env'({ sessionID }, output) {
      if (sessionID) output.env.SPILLWAY_SESSION = sessionID;
    },

    async 'tool.execute.before'(call, { args }) {
      const { sights = [] } = sessions.get(call.sessionID) ?? {};
      const objection = objectionToReplacing(sights, directory, classifyCall(KINDS, '', call.tool, args));
      if (objection) throw new Error(objection);
      const base = baseOf(call.sessionID);
      pointAtArtifact(call, args, spillwayHome(env));
      if (mayReadStore(String(args.command ?? args.filePath ?? args.path), artifactsFolder(spillwayHome(env)))) {
        const denies = deniedBy(await rulesOf(client, call.sessionID, sessions.get(call.sessionID)?.agent), input);
        await runTask(door, base.origin, 'rules', ({ home }) => judgeArtifacts(home, call.sessionID, denies));
      }
      const refuse = (reason: string): Error => new Error(reason);
      const writing = { origin: () => base.origin, tool: call.tool, input: args, refuse };
      const decode = () => guardCall(beforeCall(base, call, args), writing, env);
      const refusal = await respond(HOST, decode, env);
      // A throw is how a plugin stops a call. The model gets its message as the tool's error.
      if (refusal instanceof Error) throw refusal;
    },

    'tool.execute.after': (call, output) =>
      respond(HOST, () => afterCall(baseOf(call.sessionID), call, output, env), env),

    async 'chat.message'({ sessionID }, output) {
      const session = sessions.memo(sessionID);
      const opening = session.started ? '' : await start(sessionID, session);
      if (session.parent) return;
      const denies = deniedBy(await rulesOf(client, sessionID, output.message.agent), input);
      const added = await tell(sessionID, { kind: 'prompt', text: typedText(output), denies });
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
      const contract = await tell(
        sessionID,
        { kind: 'compact', trigger: 'auto' },
        CAN,
        await conversationOf(sessionID),
      );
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
      const can = { ...CAN, fetchTool: hasTool ? FETCH_NAME : undefined };
      const restored = await tell(
        sessionID,
        { kind: 'session-start', source: 'compact' },
        can,
        await conversationOf(sessionID),
      );
      if (restored) output.text += `\n\n${restored}`;
    },

    async event({ event }) {
      if (event.type === 'session.deleted') {
        const origin = { ...baseOf(String(event.properties?.info?.id)).origin, hostCopies: [] };
        await respond(HOST, () => atSessionEnd({ origin }), env);
      }
      const info = event.type === 'message.updated' ? event.properties?.info : undefined;
      const owner = String(info?.sessionID);
      if (info) await respond(HOST, () => keepUsage(baseOf(owner).origin, info, sessions.get(owner)?.parent), env);
      const id = event.type === 'session.idle' ? event.properties?.sessionID : undefined;
      if (id) await runTask(door, baseOf(id).origin, 'copies', () => removeCopies(env));
      const session = id === undefined ? undefined : sessions.get(id);
      if (!id || session?.lastMessage === undefined) return;
      const { lastMessage } = session;
      session.lastMessage = undefined;
      if (!session.parent) await tell(id, { kind: 'turn-end', lastMessage });
    },
  };
}
