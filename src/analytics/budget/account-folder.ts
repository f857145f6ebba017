import type { Runtime } from '../../config/runtime.ts';
import { transcriptFolders } from '../../hosts/claude-code/transcript-files.ts';
import { historyFolder } from '../usage/history-log.ts';

/** A window's limit belongs to an account, and people keep accounts apart by their Claude Code folder. */
export function accountFolder({ home, env }: Runtime): string {
  return historyFolder(home, transcriptFolders(env).at(-1) ?? '');
}
