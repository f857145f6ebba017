import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { expandHome, userHome } from '../../config/home.ts';
import { asList } from '../../sessions/fields.ts';
import { namesIn } from '../../store/files.ts';
import { type FiledHook, fieldOf, hooksIn, isRival, pluginHookFiles, settingsIn } from '../kit/command-hooks/listed.ts';

const DEFAULT_CUT_CHARS = 40_000;
const ADMIN_FOLDER = process.platform === 'darwin' ? '/Library/Application Support/GeminiCli' : '/etc/gemini-cli';

export function userFolder(env: NodeJS.ProcessEnv): string {
  return join(env.GEMINI_CLI_HOME || userHome(env), '.gemini');
}

/** The user's folder, then the project's, which overrides it. */
function configFolders(env: NodeJS.ProcessEnv, cwd: string): string[] {
  return [...new Set([userFolder(env), join(cwd, '.gemini')])];
}

export function settingsFiles(env: NodeJS.ProcessEnv, cwd: string): string[] {
  return configFolders(env, cwd).map((folder) => join(folder, 'settings.json'));
}

/** The other hooks that see these tools' results, those of extensions too. */
export function rivals(env: NodeJS.ProcessEnv, cwd: string, tools: readonly string[]): FiledHook[] {
  const files = [...settingsFiles(env, cwd), ...pluginHookFiles(join(userFolder(env), 'extensions'), 1)];
  return hooksIn(files).filter((hook) => isRival(hook, 'AfterTool', tools));
}

const toolSetting = (file: string, name: string): unknown => fieldOf(fieldOf(settingsIn(file), 'tools'), name);

/** Past this length the client sends only the two ends of a shell or MCP result. */
export function cutChars(env: NodeJS.ProcessEnv, cwd: string): number {
  const values = settingsFiles(env, cwd).map((file) => toolSetting(file, 'truncateToolOutputThreshold'));
  const chars = values.findLast((value) => typeof value === 'number') ?? DEFAULT_CUT_CHARS;
  return chars > 0 ? chars : Number.POSITIVE_INFINITY;
}

/** Whether a settings file takes `read_file` away or puts a prompt on it. */
export function settingsDropRead(file: string): boolean {
  const namesRead = (list: unknown): boolean =>
    asList(list).some((name) => /^(?:read_file|ReadFileTool)/.test(`${name}`));
  const core = toolSetting(file, 'core');
  const restricted = ['exclude', 'confirmationRequired'].some((name) => namesRead(toolSetting(file, name)));
  return restricted || (Array.isArray(core) && !namesRead(core));
}

export function policyFiles(env: NodeJS.ProcessEnv, cwd: string): string[] {
  const extensions = join(userFolder(env), 'extensions');
  const named = settingsFiles(env, cwd)
    .flatMap((file) => ['policyPaths', 'adminPolicyPaths'].flatMap((name) => asList(fieldOf(settingsIn(file), name))))
    .map((path) => resolve(cwd, expandHome(`${path}`, env)));
  return [...configFolders(env, cwd), ...namesIn(extensions).map((name) => join(extensions, name)), ADMIN_FOLDER]
    .map((folder) => join(folder, 'policies'))
    .concat(named)
    .flatMap((path) => (path.endsWith('.toml') ? path : namesIn(path).map((name) => join(path, name))))
    .filter((file) => file.endsWith('.toml') && existsSync(file));
}
