import type { Settings } from '../../config/schema.ts';
import { judgeCommand } from '../../rules/command-policy.ts';

/** False for a command that no backend would touch. It needs no Node, so that a mod can ask before it wakes its child. */
export function mayBeRewritten(command: string, { execRewriteBackend: backend }: Settings, hasRtk: boolean): boolean {
  const verdict = backend === 'off' ? undefined : judgeCommand(command);
  if (verdict?.kind !== 'unbounded') return false;
  if (backend === 'rtk') return hasRtk;
  const mayTakeRtk = hasRtk && backend !== 'head';
  return verdict.pipelines.some(
    ({ runsAway, unbounded, againstRtk }) => runsAway || (mayTakeRtk && unbounded && againstRtk === undefined),
  );
}
