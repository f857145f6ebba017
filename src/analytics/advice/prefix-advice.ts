import { counted, shortFigure } from '../../core/figures.ts';
import { groupedBy, total } from '../../core/lists.ts';
import { DAY_MS } from '../../core/time.ts';
import { tokenScale } from '../../cost/token-scale.ts';
import type { HostCommands, Listing, Transcript } from '../../sessions/reader.ts';
import type { Step } from '../replay/steps.ts';
import { prefixPrice } from '../savings/carrying.ts';
import { labelOf, pathLabel } from '../usage/label.ts';
import type { Advice } from './advice.ts';

/** Of English prose, in `o200k_base` tokens. */
const CHARS_PER_TOKEN = 4.5;
/** Something is called unused only once this many sessions have done without it. */
const MIN_SESSIONS_LISTED = 3;
/** What the latest sessions no longer list has been removed already. */
const STILL_LISTED_MS = 14 * DAY_MS;
/** About 200 lines. Only what an instructions file holds beyond this is counted. */
const AMPLE_INSTRUCTION_CHARS = 10_000;
/** A command stays short enough to read. */
const MAX_NAMES = 12;
const PLAIN_NAME = /^\w[\w.:-]{0,79}$/;

/** One thing that requests carry at their start, and what that has cost. */
interface Listed extends Listing {
  usd: number;
  /** At its latest size. */
  tokens: number;
  sessions: number;
  lastAt: number;
}

interface PrefixTally {
  listed: Map<string, Listed>;
  /** Skills, agents and MCP servers that were called, each as `KIND NAME`. */
  used: Set<string>;
}

export function newPrefixTally(): PrefixTally {
  return { listed: new Map(), used: new Set() };
}

export function tallyPrefix({ listed, used }: PrefixTally, steps: readonly Step[], transcript: Transcript): void {
  for (const { calls, typed = [] } of transcript.messages) {
    for (const { kind, target } of calls) used.add(`${kind} ${target}`);
    for (const { source, about } of typed) if (source === 'command') used.add(`skill ${about?.slice(1)}`);
  }
  const own = steps.filter(({ isCopy }) => !isCopy);
  const last = own.at(-1);
  if (!last) return;
  const tokenUsd = total(own, prefixPrice);
  for (const listing of transcript.listings) {
    const key = `${listing.kind} ${listing.name}`;
    const chars = Math.max(0, listing.chars - (listing.kind === 'instructions' ? AMPLE_INSTRUCTION_CHARS : 0));
    const tokens = (chars / CHARS_PER_TOKEN) * tokenScale(last.usage.model);
    const known = listed.get(key) ?? { ...listing, usd: 0, tokens, sessions: 0, lastAt: 0 };
    const latest = last.startedAt >= known.lastAt && { ...listing, tokens, lastAt: last.startedAt };
    const sessions = known.sessions + Number(!transcript.isSubagent);
    listed.set(key, { ...known, ...latest, usd: known.usd + tokens * tokenUsd, sessions });
  }
}

const cost = (items: readonly Listed[]): number => total(items, ({ usd }) => usd);
const size = (items: readonly Listed[]): string =>
  `${shortFigure(total(items, ({ tokens }) => tokens))} tokens in every request`;
const pluginName = ({ kind, name }: Listing): string | undefined =>
  kind === 'skill' || kind === 'agent' ? /^([^:]+):/.exec(name)?.[1] : undefined;

/** The plugins of which nothing was ever used. A plugin's skill may be called by its short name. */
function unusedPlugins(items: readonly Listed[], used: ReadonlySet<string>): Map<string, Listed[]> {
  const isUsed = (plugin: string, { kind, name }: Listed): boolean =>
    used.has(`${kind} ${name}`) || used.has(`${kind} ${name.slice(plugin.length + 1)}`);
  const calls = [...used];
  const plugins = [...groupedBy(items, (item) => pluginName(item) ?? '')].filter(
    ([plugin, members]) =>
      plugin !== '' &&
      !members.some((member) => isUsed(plugin, member)) &&
      !calls.some((call) => call.includes(` ${plugin}:`) || call.startsWith(`mcp plugin_${plugin}_`)),
  );
  return new Map(plugins);
}

function hideAdvice(kind: 'skill' | 'agent', unused: readonly Listed[], commands: HostCommands): Advice {
  const items = unused.toSorted((a, b) => b.usd - a.usd).slice(0, MAX_NAMES);
  const names = items.map(({ name }) => name);
  return {
    id: `unused-${kind}s`,
    title: `Hide ${counted(items.length, kind)} that you never used (${size(items)})`,
    saving_usd: cost(items),
    gives_up:
      kind === 'skill'
        ? 'The agent no longer picks them by itself. You can still call them by name.'
        : 'The agent can no longer delegate to them.',
    command: kind === 'skill' ? commands.hideSkills(names) : commands.hideAgents(names),
  };
}

/** What is listed in every request and never used, and instructions that have grown long. */
export function prefixAdvice({ listed, used }: PrefixTally, commands: HostCommands): Advice[] {
  const latestAt = [...listed.values()].reduce((latest, { lastAt }) => Math.max(latest, lastAt), 0);
  const current = [...listed.values()].filter(({ lastAt }) => latestAt - lastAt < STILL_LISTED_MS);
  const proven = current.filter(
    ({ sessions, name, server }) => sessions >= MIN_SESSIONS_LISTED && PLAIN_NAME.test(server ?? name),
  );
  const plugins = unusedPlugins(proven, used);
  const servers = groupedBy(
    proven.filter(({ server }) => server && !used.has(`mcp ${server}`)),
    ({ server = '' }) => server,
  );
  const unused = proven.filter(
    (item) => !used.has(`${item.kind} ${item.name}`) && !plugins.has(pluginName(item) ?? ''),
  );
  return [
    ...[...plugins].map(([name, items]) => ({
      id: 'unused-plugin',
      title: `Turn off the plugin ${name}, whose skills and agents you never used (${size(items)})`,
      saving_usd: cost(items),
      gives_up: 'Everything that it adds, its hooks included.',
      command: commands.disablePlugin(name),
    })),
    ...[...servers].map(([name, items]) => ({
      id: 'unused-mcp-server',
      title: `Turn off the MCP server ${labelOf(name, 40)}, which you never used (${size(items)})`,
      saving_usd: cost(items),
      gives_up: 'Its tools.',
      command: commands.disableServer(name),
    })),
    // A plugin's skills can only be turned off together.
    hideAdvice(
      'skill',
      unused.filter((item) => item.kind === 'skill' && !pluginName(item)),
      commands,
    ),
    hideAdvice(
      'agent',
      unused.filter(({ kind }) => kind === 'agent'),
      commands,
    ),
    ...current
      .filter(({ kind, name }) => kind === 'instructions' && name === labelOf(name, name.length))
      .map((file) => ({
        id: 'long-instructions',
        title: `Cut ${pathLabel(file.name, 60)} to about 200 lines (${size([file])})`,
        saving_usd: file.tokens > 0 ? file.usd : 0,
        gives_up: 'What you move out, as into skills, is read only when the agent asks for it.',
        command: commands.edit(file.name),
      })),
  ];
}
