import { shellQuoted } from '../../../core/shell-quote.ts';
import { HOUR_MS } from '../../../core/time.ts';
import type { HostCommands } from '../../../sessions/reader.ts';

/** The client compacts this far below the window that it is given. */
export const WINDOW_RESERVE_TOKENS = 33_000;
/** These come with an account, a plugin or the client, so `claude mcp remove` does not know them. */
export const SUPPLIED_SERVER = /^(?:claude[_-]|plugin_|ccd_)|^[\da-f-]{36}$/i;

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
