import { inspectStore, whyUnwritable } from '../../artifacts/check-store.ts';
import { isDisabled } from '../../config/home.ts';
import type { Runtime } from '../../config/runtime.ts';
import type { Finding } from '../../core/host.ts';
import { DAY_MS, isoTime } from '../../core/time.ts';
import { outputRules } from '../../rules/output-rules.ts';
import { faultsSince } from '../../store/faults.ts';

const RECENT_MS = 7 * DAY_MS;
const MAX_LISTED = 5;

export function settingsFindings(
  { settings, warnings, hasWrongSetting, env }: Runtime,
  ifOff: Finding['level'],
): Finding[] {
  const found: [Finding['level'], string | false][] = [
    [ifOff, isDisabled(env) && 'SPILLWAY_DISABLED is set, so every hook does nothing'],
    [ifOff, !settings.enabled && 'enabled is false, so nothing is shortened, rewritten or recalled'],
    ['limited', settings.holdout > 0 && `holdout leaves ${settings.holdout * 100}% of sessions untouched`],
    ...warnings.map((warning): [Finding['level'], string] => [hasWrongSetting ? 'problem' : 'limited', warning]),
  ];
  const findings = found.flatMap(([level, detail]) => (detail ? [{ level, topic: 'settings', detail }] : []));
  return findings.length > 0 ? findings : [{ level: 'ok', topic: 'settings', detail: 'valid' }];
}

export function storeFindings(home: string): Finding[] {
  const problem = (detail: string): Finding => ({ level: 'problem', topic: 'store', detail });
  const cause = whyUnwritable(home);
  if (cause) return [problem(`${home}: ${cause}. Until that is mended, nothing is shortened`)];
  const { artifacts, damaged, unindexed } = inspectStore(home);
  const problems = [
    ...damaged
      .slice(0, MAX_LISTED)
      .map((path) => `the artifact ${path} is damaged and cannot be rebuilt. Delete it, unless the file is your own`),
    damaged.length > MAX_LISTED && `${damaged.length - MAX_LISTED} more artifacts are damaged`,
    unindexed.length > 0 &&
      `an index.jsonl is damaged or missing, and leaves out ${unindexed.length} of the artifacts. Run: spillway doctor --fix`,
  ].filter((detail) => detail !== false);
  if (problems.length > 0) return problems.map(problem);
  return [{ level: 'ok', topic: 'store', detail: `${home}, artifacts: ${artifacts}` }];
}

export function ruleFindings(runtime: Runtime): Finding[] {
  return outputRules(runtime).flatMap(({ name, layer, state }): Finding[] => {
    const remedy = { untrusted: 'trust', invalid: 'check' }[state as string];
    const detail = `the ${layer} rule ${name} is ${state}. Run: spillway rules ${remedy}`;
    return remedy ? [{ level: 'limited', topic: 'rules', detail }] : [];
  });
}

/** The latest causes for which a hook stood aside, each once. */
export function faultFindings(home: string, now: number): Finding[] {
  const topic = 'faults';
  const latest = new Map<string, { count: number; at: number }>();
  for (const { place, cause, at } of faultsSince(home, now - RECENT_MS)) {
    const text = `${place}: ${cause}`;
    latest.set(text, { count: (latest.get(text)?.count ?? 0) + 1, at });
  }
  if (latest.size === 0) return [{ level: 'ok', topic, detail: 'no hook errors in the last 7 days' }];
  return [...latest]
    .sort(([, a], [, b]) => b.at - a.at)
    .slice(0, MAX_LISTED)
    .map(([text, { count, at }]) => ({ level: 'limited', topic, detail: `${text} (${count}×, last ${isoTime(at)})` }));
}
