import { findProgram } from '../../config/find-program.ts';
import type { Runtime } from '../../config/runtime.ts';
import type { Origin } from '../../core/events.ts';
import { isHeldOut } from '../../pipeline/gate.ts';
import { artifactsFolder } from '../../store/layout.ts';
import type { ModReply } from './mod/protocol.ts';

/** Every answer to the mod carries the settings that it needs to settle later calls by itself. */
export function modReply(origin: Origin, runtime: Runtime, answer: Omit<ModReply, 'config'>): ModReply {
  const { settings, home } = runtime;
  const active = settings.enabled && !isHeldOut(origin.session, runtime);
  const hasRtk = findProgram(settings.execRewriteRtkBinary, runtime.env) !== undefined;
  const config = { active, settings, hasRtk, artifactsFolder: artifactsFolder(home) };
  return { config, ...answer };
}
