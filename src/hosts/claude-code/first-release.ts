import { basename, dirname, join } from 'node:path';
import type { Runtime } from '../../config/runtime.ts';
import type { Origin } from '../../core/events.ts';
import type { Exchange } from '../../core/host.ts';
import { isHeldOut } from '../../pipeline/gate.ts';
import { artifactsFolder } from '../../store/layout.ts';
import type { Payload } from './payloads.ts';

// A session that 0.1.0 started may still be open when these files take the place of its own. It keeps that release's
// exit trap, and may keep its mod.

/** The names that its trap gives to the copy of a failed command's output. */
export const FIRST_RELEASE_COPY = /\.(?:\d+|part)\.\d+$/;

/** Its trap puts the copy in the project's folder, one level below ours. */
export function firstReleaseFolders({ transcript_path }: Payload, folders: readonly string[]): string[] {
  return transcript_path ? folders.map((folder) => join(folder, basename(dirname(transcript_path)))) : [];
}

/**
 * Its mod asks the command hook's bundle, and stops working at the first answer that has no settings. It would cap
 * commands by that release's rules, so it is told not to rewrite.
 */
export function forFirstReleaseMod(origin: Origin, exchange: Exchange<Runtime> | undefined): Exchange<Runtime> {
  return {
    event: exchange?.event ?? { kind: 'idle', origin },
    async reply(decision, runtime) {
      const config = {
        active: runtime.settings.enabled && !isHeldOut(origin.session, runtime),
        settings: { ...runtime.settings, execRewriteBackend: 'off' },
        artifactsFolder: artifactsFolder(runtime.home),
      };
      return { ...Object(await exchange?.reply(decision, runtime)), config };
    },
  };
}
