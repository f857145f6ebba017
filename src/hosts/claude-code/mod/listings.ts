import { keyOf } from '../../../prompt-cache/brief-listings.ts';
import { ask, session } from './bridge.ts';
import type { Engine, Next } from './engine.ts';
import { threadOf } from './threads.ts';

export const LISTINGS = { type: ['skill_listing', 'agent_listing_delta'] };

type Attachment = { type: string; text: string; agentId?: string };
type Answered = { text: string | null };
type Spawn = { subagentType: string; prompt: string };

/**
 * The client stores a listing as we answer it, and asks again with that text after a resume, a reload or an upgrade. So
 * only a thread that began in this process has a prompt here, and every other is left as it is.
 */
export async function onListing(
  $: Engine,
  attachment: Attachment,
  next: Next<Attachment, Answered>,
): Promise<Answered> {
  const answer = await next(attachment);
  const [{ text }, { prompt, listings }] = [answer, threadOf(attachment.agentId)];
  if (!text || prompt === undefined) return answer;
  if (!listings.has(text) && session.config?.active) {
    const { skills, agents = [] } = (await $.session.usage({ breakdown: 'summary' })).context.breakdown ?? {};
    const kind = attachment.type === 'skill_listing' ? 'skill' : 'agent';
    const sources = Object.fromEntries(
      kind === 'skill'
        ? (skills?.skillFrontmatter ?? []).map(({ name, source }) => [name, source])
        : agents.map(({ agentType, source }) => [agentType, source]),
    );
    const brief = (await ask($, 'listing', { kind, text, sources, prompt }, attachment.agentId))?.text ?? text;
    listings.set(text, brief).set(brief, brief);
  }
  return { ...answer, text: listings.get(text) ?? text };
}

export async function onSkillUse(
  $: Engine,
  use: { skill: string },
  next: Next<{ skill: string }, object>,
): Promise<object> {
  if (session.config?.active) await ask($, 'used', { tool: keyOf({ kind: 'skill', name: use.skill }) });
  return next(use);
}

export async function onSpawn($: Engine, spawn: Spawn, next: Next<Spawn, { agentId?: string }>): Promise<object> {
  if (session.config?.active) await ask($, 'used', { tool: keyOf({ kind: 'agent', name: spawn.subagentType }) });
  const started = await next(spawn);
  // A fork starts with its parent's listings.
  if (started.agentId && spawn.subagentType !== 'fork') threadOf(started.agentId).prompt = spawn.prompt;
  return started;
}
