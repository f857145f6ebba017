import type { SessionRuntime } from '../../sessions/reader.ts';
import { historyFolder } from '../usage/history-log.ts';

/** A window's limit belongs to an account, and people keep accounts apart by their Claude Code folder. */
export function accountFolder({ home, env, reader }: SessionRuntime): string {
  return historyFolder(home, reader?.folders(env).at(-1) ?? '');
}
