import type { Runtime } from '../../config/runtime.ts';
import type { Finding } from '../../core/host.ts';
import { probeRtk } from '../../pipeline/rewrite/rtk.ts';
import { RTK } from '../../pipeline/rewrite/rtk-answer.ts';
import { commandRules } from '../../rules/command-rules.ts';

const ok = (detail: string): Finding => ({ level: 'ok', topic: 'rewrite', detail });

function faithfulCommands(): string {
  const names = commandRules().flatMap(({ names, rtk }) =>
    rtk?.faithfulWith === undefined ? [] : names.map((name) => (rtk.needs ? `${name} ${rtk.needs}` : name)),
  );
  return names.join(', ');
}

/** One sentence for each thing that RTK is known to get wrong. */
function knownFaults(): string[] {
  const namesByFault = new Map<string, Set<string>>();
  for (const { names, rtk } of commandRules()) {
    if (rtk?.fault) namesByFault.set(rtk.fault, new Set([...(namesByFault.get(rtk.fault) ?? []), ...names]));
  }
  return [...namesByFault].map(([fault, names]) => `${[...names].join(', ')}: RTK ${fault}`);
}

export function rewriteFindings(runtime: Runtime): Finding[] {
  const { execRewriteBackend: backend, execRewriteRtkBinary: binary } = runtime.settings;
  if (backend === 'off') return [ok('off')];
  if (backend === 'head') return [ok('the cap alone')];
  const { kind, reason } = probeRtk(runtime);
  if (kind === 'rewritten' && backend === 'rtk') {
    const detail = 'execRewriteBackend is rtk, so RTK takes every read-only command that it offers to, these too:';
    return [ok(detail), ...knownFaults().map(ok)];
  }
  if (kind === 'rewritten') {
    const others = knownFaults().map((fault) => ok(`not ${fault}`));
    return [ok(`RTK takes the plain forms of ${faithfulCommands()}, and no other command`), ...others];
  }
  const instead = backend === 'rtk' ? 'nothing is rewritten' : 'the cap alone is used, on hosts that allow it';
  const isAskedFor = backend === 'rtk' || binary !== RTK;
  if (kind === 'missing' && !isAskedFor) return [ok(`RTK is optional and not installed, so ${instead}`)];
  return [{ level: 'limited', topic: 'rewrite', detail: `RTK is not in use (${reason}), so ${instead}` }];
}
