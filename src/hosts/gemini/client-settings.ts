import { existsSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { expandHome, userHome } from '../../config/home.ts';
import { readUserText } from '../../config/user-file.ts';
import { asList } from '../../sessions/fields.ts';
import { namesIn } from '../../store/files.ts';
import { fieldOf, settingsIn } from '../kit/command-hooks/listed.ts';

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

const toolSetting = (file: string, name: string): unknown => fieldOf(fieldOf(settingsIn(file), 'tools'), name);

/** Past this length the client sends only the two ends of a shell or MCP result. */
export function cutChars(env: NodeJS.ProcessEnv, cwd: string): number {
  const values = settingsFiles(env, cwd).map((file) => toolSetting(file, 'truncateToolOutputThreshold'));
  const chars = values.findLast((value) => typeof value === 'number') ?? DEFAULT_CUT_CHARS;
  return chars > 0 ? chars : Number.POSITIVE_INFINITY;
}

function settingsDropRead(file: string): boolean {
  const namesRead = (list: unknown): boolean =>
    asList(list).some((name) => /^(?:read_file|ReadFileTool)/.test(`${name}`));
  const core = toolSetting(file, 'core');
  const restricted = ['exclude', 'confirmationRequired'].some((name) => namesRead(toolSetting(file, name)));
  return restricted || (Array.isArray(core) && !namesRead(core));
}

/** Whether a rule's `argsPattern` may cover our replies. One that only names other words, such as `\.env`, does not. */
function mayCoverReplies(rule: string, replies: string): boolean {
  const pattern = /argsPattern\s*=(.*)/.exec(rule)?.[1] ?? '';
  const words = pattern.replace(/file_path|\\\w/g, '').match(/[a-z]{2,}/gi) ?? [];
  return words.length === 0 || pattern.includes('(?!') || words.some((word) => replies.includes(word));
}

/** A rule for an MCP server is about something else. */
function policyStopsRead(file: string, replies: string): boolean {
  return readUserText(file)
    .replace(/^[ \t]*#.*/gm, '')
    .split('[[')
    .some(
      (rule) =>
        /["'](?:read_file|\*)["']/.test(rule) &&
        /["'](?:deny|ask_user)["']/.test(rule) &&
        !rule.includes('mcpName') &&
        mayCoverReplies(rule, replies),
    );
}

/** The file that takes `read_file` away or puts a prompt on it, if there is one. */
export function readRestrictedBy(env: NodeJS.ProcessEnv, cwd: string): string | undefined {
  const extensions = join(userFolder(env), 'extensions');
  const replies = join(userFolder(env), 'tmp', basename(cwd), 'spillway', '.ts');
  const named = settingsFiles(env, cwd)
    .flatMap((file) => ['policyPaths', 'adminPolicyPaths'].flatMap((name) => asList(fieldOf(settingsIn(file), name))))
    .map((path) => resolve(cwd, expandHome(`${path}`, env)));
  const policies = [
    ...configFolders(env, cwd),
    ...namesIn(extensions).map((name) => join(extensions, name)),
    ADMIN_FOLDER,
  ]
    .map((folder) => join(folder, 'policies'))
    .concat(named)
    .flatMap((path) => (path.endsWith('.toml') ? path : namesIn(path).map((name) => join(path, name))))
    .filter((file) => file.endsWith('.toml') && existsSync(file));
  return settingsFiles(env, cwd).find(settingsDropRead) ?? policies.find((file) => policyStopsRead(file, replies));
}
