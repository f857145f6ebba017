import { basename, join, resolve } from 'node:path';
import { expandHome, userHome } from '../../config/home.ts';
import { findFiles } from '../../sessions/find-files.ts';
import type { OnUnreadable } from '../../sessions/reader.ts';

/** Where Claude Code keeps transcripts. `CLAUDE_CONFIG_DIR` may list several folders, with or without `projects`. */
export function transcriptFolders(env: NodeJS.ProcessEnv): string[] {
  const home = userHome(env);
  const named = (env.CLAUDE_CONFIG_DIR ?? '')
    .split(',')
    .map((entry) => expandHome(entry.trim(), env))
    .filter(Boolean);
  const usual = [join(env.XDG_CONFIG_HOME || join(home, '.config'), 'claude'), join(home, '.claude')];
  return (named.length > 0 ? named : usual).map((folder) =>
    basename(folder) === 'projects' ? resolve(folder) : resolve(folder, 'projects'),
  );
}

/** The transcripts under some folders, in a stable order. A folder that cannot be listed goes to `onUnreadable`. */
export function transcriptsUnder(folders: readonly string[], onUnreadable?: OnUnreadable): string[] {
  return findFiles(folders, /\.jsonl$/, onUnreadable);
}
