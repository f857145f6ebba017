import { type Dirent, readdirSync, realpathSync, statSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { userHome } from '../../config/home.ts';

/** Where Claude Code keeps transcripts. `CLAUDE_CONFIG_DIR` may list several folders, with or without `projects`. */
export function transcriptFolders(env: NodeJS.ProcessEnv): string[] {
  const home = userHome(env);
  const named = (env.CLAUDE_CONFIG_DIR ?? '')
    .split(',')
    .map((entry) => entry.trim().replace(/^~(?=$|[\\/])/, () => home))
    .filter(Boolean);
  const usual = [join(env.XDG_CONFIG_HOME || join(home, '.config'), 'claude'), join(home, '.claude')];
  return (named.length > 0 ? named : usual).map((folder) =>
    basename(folder) === 'projects' ? resolve(folder) : resolve(folder, 'projects'),
  );
}

/** The transcripts under some folders, in a stable order. A folder that cannot be listed goes to `onUnreadable`. */
export function transcriptsUnder(folders: readonly string[], onUnreadable?: (folder: string) => void): string[] {
  const files: string[] = [];
  const visited = new Set<string>();
  const entriesOf = (folder: string): Dirent[] => {
    try {
      if (!statSync(folder, { throwIfNoEntry: false })?.isDirectory()) return [];
      const real = realpathSync.native(folder);
      if (visited.has(real)) return [];
      visited.add(real);
      return readdirSync(folder, { withFileTypes: true });
    } catch {
      onUnreadable?.(folder);
      return [];
    }
  };
  const visit = (folder: string): void => {
    for (const entry of entriesOf(folder)) {
      const path = join(folder, entry.name);
      if (entry.name.endsWith('.jsonl') && (entry.isFile() || entry.isSymbolicLink())) files.push(path);
      else if (!entry.isFile()) visit(path);
    }
  };
  for (const folder of folders) visit(folder);
  return files.sort();
}

/** Every transcript of this user, subagents' included. */
export function transcriptFiles(env: NodeJS.ProcessEnv): string[] {
  return transcriptsUnder(transcriptFolders(env));
}
