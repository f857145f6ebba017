import { type History, isAtPrompt, type PromptFacts, sweepIfDue, withStubs } from '../../compression/sweep/request.ts';
import { isSweptRoute } from '../../compression/sweep/routes.ts';
import type { Sight } from '../../compression/sweep/swept-files.ts';
import type { Runtime } from '../../config/runtime.ts';
import { isHeldOut } from '../../pipeline/gate.ts';
import { type Respond, runTask } from './in-process.ts';
import { noteSeen } from './last-seen.ts';

export interface Request<Row> extends History<Row> {
  /** Asked only at a prompt. Absent where nothing new may be swept, as in a request for a summary. */
  facts?(): PromptFacts | Promise<PromptFacts>;
}

/** Gives the rows to send. It never throws, and a new sweep that fails leaves the earlier ones in place. */
export async function sweepRequest<Row>(
  door: { respond: Respond; env: NodeJS.ProcessEnv; notify(notice: string): void },
  request: Request<Row>,
): Promise<{ rows: readonly Row[]; sights: Sight[] }> {
  const { origin, format, rows } = request;
  const facts = isAtPrompt(format.read(rows)) && (await request.facts?.());
  const sweep = (runtime: Runtime): string | undefined => {
    if (!facts || !runtime.settings.enabled || isHeldOut(origin.session, runtime)) return undefined;
    noteSeen(runtime.home, origin.host, isSweptRoute(facts.route) ? 'swept-route' : 'other-route');
    return sweepIfDue(runtime, request, facts);
  };
  const notice =
    facts &&
    (await runTask(door, origin, 'sweep', sweep, (cause) => door.notify(`Spillway could not sweep: ${cause}`)));
  if (notice) door.notify(notice);
  return (await runTask(door, origin, 'stubs', (runtime) => withStubs(runtime, request))) ?? { rows, sights: [] };
}
