import { join } from 'node:path';
import { userHome } from '../../../config/home.ts';
import { shellQuoted } from '../../../core/shell-quote.ts';
import { CACHE_LIFETIMES_MS, HOUR_MS, MINUTE_MS } from '../../../core/time.ts';
import { asFields, asList, type Fields } from '../../../sessions/fields.ts';
import type { ClientSetup, HostCommands, Listing } from '../../../sessions/reader.ts';
import { COMPACTS_AT_TOKENS, SMALLEST_WINDOW_TOKENS, WINDOW_RESERVE_TOKENS } from '../prefix.ts';
import { readSettings, settingsFiles } from '../settings-files.ts';

const IDLE_SUMMARY = { fromTokens: 200_000, afterMs: 54 * MINUTE_MS };
const LIFETIMES_MS = new Map<unknown, number>(Object.entries(CACHE_LIFETIMES_MS));
/** The client's file of state grows with every project. */
const MAX_FILE_BYTES = 50_000_000;

const isOn = (value: unknown): boolean => /^(?:1|true|yes|on)$/i.test(`${value}`);
const isOff = (value: unknown): boolean => /^(?:0|false|no|off)$/i.test(`${value}`);
const jsonAt = (file: string): Fields => readSettings(file, MAX_FILE_BYTES).settings;

/** The servers that `claude mcp` knows of. A state file that names no project tells nothing. */
function knownServers(state: Fields): string[] | undefined {
  const projects = Object.entries(asFields(state.projects));
  const places = [state, ...projects.flatMap(([root, own]) => [asFields(own), jsonAt(join(root, '.mcp.json'))])];
  const names = places.flatMap(({ mcpServers }) => Object.keys(asFields(mcpServers)));
  return projects.length > 0 ? names.map((name) => name.replace(/[^\w-]/g, '_')) : undefined;
}

function isTurnedOff({ kind, name, server }: Listing, files: readonly Fields[], servers?: string[]): boolean {
  const merged = (key: string): Fields => Object.assign({}, ...files.map((file) => asFields(file[key])));
  if (server) return servers?.includes(server) === false && !SUPPLIED_SERVER.test(server);
  const plugins = Object.entries(merged('enabledPlugins')).filter(([id]) => name.startsWith(`${id.split('@')[0]}:`));
  if (plugins.length > 0 && plugins.every(([, isEnabled]) => isEnabled === false)) return true;
  if (kind === 'skill') return (merged('skillOverrides')[name] ?? 'on') !== 'on';
  return (
    kind === 'agent' && files.some(({ permissions }) => asList(asFields(permissions).deny).includes(`Agent(${name})`))
  );
}

/** A command that is run inside a session inherits the variables that the mod has set. */
function withoutOurs(shell: NodeJS.ProcessEnv): Fields {
  const env = { ...shell };
  if (env.CLAUDE_CODE_AUTO_COMPACT_WINDOW === env.SPILLWAY_WINDOW) delete env.CLAUDE_CODE_AUTO_COMPACT_WINDOW;
  if (env.CLAUDE_CODE_PROMPT_CACHE_TTL === env.SPILLWAY_LIFETIME) delete env.CLAUDE_CODE_PROMPT_CACHE_TTL;
  return env;
}

/** What the user has chosen, in the client's settings files and in its variables. */
export function clientSetup(shell: NodeJS.ProcessEnv, projectRoot: string): ClientSetup {
  const files = settingsFiles(shell, projectRoot).map(jsonAt);
  const state = jsonAt(join(shell.CLAUDE_CONFIG_DIR || userHome(shell), '.claude.json'));
  const servers = knownServers(state);
  const settings: Fields = Object.assign({ autoCompactEnabled: state.autoCompactEnabled }, ...files);
  const env: Fields = Object.assign(withoutOurs(shell), ...files.map((file) => asFields(file.env)));
  const window = Number(env.CLAUDE_CODE_AUTO_COMPACT_WINDOW || settings.autoCompactWindow);
  const never = settings.autoCompactEnabled === false || isOn(env.DISABLE_AUTO_COMPACT) || isOn(env.DISABLE_COMPACT);
  const threshold = window > 0 ? Math.max(window, SMALLEST_WINDOW_TOKENS) - WINDOW_RESERVE_TOKENS : COMPACTS_AT_TOKENS;
  const chosen =
    env.CLAUDE_CODE_PROMPT_CACHE_TTL || settings.promptCacheTtl || (isOn(env.ENABLE_PROMPT_CACHING_1H) && '1h');
  const cacheLifetimeMs = LIFETIMES_MS.get(isOn(env.FORCE_PROMPT_CACHING_5M) ? '5m' : chosen);
  return {
    compactsAt: never ? Number.POSITIVE_INFINITY : threshold,
    isWindowChosen: never || window > 0,
    idleSummary: never || settings.idleCompaction === false ? undefined : IDLE_SUMMARY,
    cacheLifetimeMs,
    isLifetimeChosen: cacheLifetimeMs !== undefined,
    suggests: !isOff(env.CLAUDE_CODE_ENABLE_PROMPT_SUGGESTION ?? settings.promptSuggestionEnabled),
    recaps: !isOff(env.CLAUDE_CODE_ENABLE_AWAY_SUMMARY ?? settings.awaySummaryEnabled),
    isTurnedOff: (listing) => isTurnedOff(listing, files, servers),
  };
}

/** These come with an account, a plugin or the client, so `claude mcp remove` does not know them. */
const SUPPLIED_SERVER = /^(?:claude[_-]|plugin_|ccd_)|^[\da-f-]{36}$/i;

const withSettings = (settings: object): string => `claude --settings ${shellQuoted(JSON.stringify(settings))}`;

export const COMMANDS: HostCommands = {
  cacheLifetime: (ms) => `export CLAUDE_CODE_PROMPT_CACHE_TTL=${ms >= HOUR_MS ? '1h' : '5m'}`,
  compactAt: (tokens) => `export CLAUDE_CODE_AUTO_COMPACT_WINDOW=${tokens + WINDOW_RESERVE_TOKENS}`,
  disablePlugin: (name) => `claude plugin disable ${shellQuoted(name)}`,
  disableServer: (name) => (SUPPLIED_SERVER.test(name) ? 'claude /mcp' : `claude mcp remove ${shellQuoted(name)}`),
  hideSkills: (names) =>
    withSettings({ skillOverrides: Object.fromEntries(names.map((name) => [name, 'user-invocable-only'])) }),
  hideAgents: (names) => withSettings({ permissions: { deny: names.map((name) => `Agent(${name})`) } }),
  stopExtras: ({ suggests, recaps }) =>
    withSettings({ ...(suggests && { promptSuggestionEnabled: false }), ...(recaps && { awaySummaryEnabled: false }) }),
  edit: (path) => `\${EDITOR:-vi} ${shellQuoted(path)}`,
};
