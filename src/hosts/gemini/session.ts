import { rmSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod/mini';
import type { Runtime } from '../../config/runtime.ts';
import type { Decision } from '../../core/decisions.ts';
import type { HostCall } from '../../core/host.ts';
import { despiteFaults } from '../../store/faults.ts';
import { readDerived, writeAtomically } from '../../store/files.ts';
import { sessionFolder } from '../../store/layout.ts';
import { atPrompt, atSessionStart } from '../kit/command-hooks/exchanges.ts';
import type { Call } from '../kit/command-hooks/payload.ts';
import { deniedByPolicies } from './policies.ts';
import { leadingToTray, readProof, tidyTray } from './tray.ts';

// A headless run puts what a hook adds at the start in front of the prompt, and a resumed session then drops the
// whole of that message. So what we have to say at the start is held back, and added after the first prompt.

const ADDED_BY_OTHERS = /^<hook_context>[^<]*<\/hook_context>\s*/;

const heldFile = ({ origin }: Call, home: string): string =>
  join(sessionFolder(home, origin.session), 'held-context.json');

/** Puts what was held in front of a text, and holds it no longer. */
function afterHeld(file: string, text: string): string {
  const held = readDerived(file, z.object({ version: z.literal(1), text: z.string() }));
  if (held) rmSync(file, { force: true });
  return [held?.text, text].filter(Boolean).join('\n\n');
}

export function startExchange(call: Call, tray: string | undefined): HostCall<Runtime> {
  const { event, reply: hostReply } = atSessionStart(call);
  const reply = (decision: Decision, runtime: Runtime): unknown => {
    rmSync(readProof(call.env, call.origin.session), { force: true });
    if (tray) despiteFaults(runtime.home, 'gemini session-start', () => tidyTray(tray, runtime));
    if (decision.kind !== 'context' || !decision.text) return hostReply(decision, runtime);
    const file = heldFile(call, runtime.home);
    writeAtomically(file, JSON.stringify({ version: 1, text: afterHeld(file, decision.text) }));
    return hostReply({ ...decision, text: '' }, runtime);
  };
  return { event, reply };
}

export function promptExchange(call: Call, tray: string | undefined): HostCall<Runtime> {
  const typed = (call.payload.prompt ?? '').replace(ADDED_BY_OTHERS, '');
  const { event, reply: hostReply } = atPrompt(call, typed, deniedByPolicies(call.env, call.origin.cwd));
  const reply = (decision: Decision, runtime: Runtime): unknown => {
    const { text: added, notice } = decision.kind === 'context' ? decision : { text: '', notice: undefined };
    const text = afterHeld(heldFile(call, runtime.home), tray ? leadingToTray(added, runtime.home, tray) : added);
    return text || notice ? hostReply({ kind: 'context', text, notice }, runtime) : undefined;
  };
  return { event, reply };
}
