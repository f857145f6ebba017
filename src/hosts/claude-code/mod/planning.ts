import { linesOf } from '../../../core/lines.ts';
import { planRewriteIn, SMALL_FILE_MAX_BYTES } from '../../../pipeline/rewrite/plan.ts';
import { judgeCommand } from '../../../rules/command-policy.ts';
import { askBundle } from './bridge.ts';
import type { Engine } from './engine.ts';
import type { ModConfig } from './protocol.ts';

async function isSmallFile($: Engine, path: string, maxLines: number): Promise<boolean> {
  try {
    const { kind, size } = await $.fs.stat(path);
    if (kind !== 'file' || size > SMALL_FILE_MAX_BYTES) return false;
    return size <= maxLines || linesOf(await $.fs.read(path)).length <= maxLines;
  } catch {
    return false;
  }
}

/** The command under the cap, planned in process. Undefined means that it is to be left alone, by RTK too. */
export async function capOf($: Engine, command: string, { settings }: ModConfig): Promise<string | undefined> {
  const verdict = judgeCommand(command);
  if (verdict.kind !== 'unbounded') return undefined;
  const small = new Set<string>();
  for (const { shownFile } of verdict.pipelines) {
    if (shownFile !== undefined && (await isSmallFile($, shownFile, settings.captureMaxLines))) small.add(shownFile);
  }
  return planRewriteIn(command, 'any', {
    settings: { ...settings, execRewriteBackend: 'head' },
    askRtk: () => ({ kind: 'missing', reason: 'the mod starts no program of its own' }),
    isSmallFile: (path) => small.has(path),
  }).rewrite?.command;
}

export async function rewriteByBundle($: Engine, callId: string, input: object): Promise<string | undefined> {
  const origin = { session_id: await $.session.id(), cwd: await $.session.cwd() };
  const call = { hook_event_name: 'PreToolUse', tool_name: 'Bash', tool_use_id: callId, tool_input: input };
  return (await askBundle($, { ...origin, ...call }))?.command;
}
