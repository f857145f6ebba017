import { statSync } from 'node:fs';
import { counted, shortFigure } from '../../core/figures.ts';
import { groupedBy, total } from '../../core/lists.ts';
import { DAY_MS } from '../../core/time.ts';
import { keyOf } from '../../prompt-cache/brief-listings.ts';
import type { ClientSetup, HostCommands, Listing } from '../../sessions/reader.ts';
import { proseTokens } from '../replay/prefix.ts';
import type { Replay } from '../replay/replay.ts';
import type { RecordedThread } from '../replay/threads.ts';
import { prefixPrice } from '../savings/carrying.ts';
import { labelOf, pathLabel } from '../usage/label.ts';
import type { Advice } from './advice.ts';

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
}

/** The file may have been cut since a session last listed it. */
function charsNow({ name, chars }: Listing): number {
  try {
    return Math.min(chars, statSync(name).size);
  } catch {
    return chars;
  }
}

/** What would go from each request, beyond what a brief listing takes already. */
function removableChars(listing: Listing, { brief }: Replay): number {
  if (listing.kind === 'instructions') return Math.max(0, charsNow(listing) - AMPLE_INSTRUCTION_CHARS);
  return listing.chars - (brief.has(listing) ? (listing.restChars ?? 0) : 0);
}

/** What is still listed: a project's latest session, if it is a recent one, has it, and no setting has turned it off. */
function stillListed(threads: readonly RecordedThread[], replay: Replay, client: ClientSetup): Listed[] {
  const endOf = ({ ownSteps }: RecordedThread): number => ownSteps.at(-1)?.startedAt ?? 0;
  const inOrder = threads
    .filter((each) => endOf(each) > 0 && each.listings.length > 0)
    .sort((a, b) => endOf(a) - endOf(b));
  const listed = new Map<string, Listed>();
  for (const thread of inOrder) {
    const tokenUsd = total(thread.ownSteps, prefixPrice);
    for (const listing of thread.listings) {
      const tokens = proseTokens(removableChars(listing, replay), thread);
      const { usd = 0, sessions = 0 } = listed.get(keyOf(listing)) ?? {};
      const sums = { usd: usd + tokens * tokenUsd, sessions: sessions + Number(!thread.isSubagent) };
      listed.set(keyOf(listing), { ...listing, tokens, ...sums });
    }
  }
  const latest = [...new Map(inOrder.filter((each) => !each.isSubagent).map((each) => [each.cwd, each])).values()];
  const since = Math.max(...latest.map(endOf)) - STILL_LISTED_MS;
  const keys = new Set(latest.flatMap((each) => (endOf(each) > since ? each.listings.map(keyOf) : [])));
  return [...listed.values()].filter((each) => keys.has(keyOf(each)) && !client.isTurnedOff(each));
}

const cost = (items: readonly Listed[]): number => total(items, ({ usd }) => usd);
const size = (items: readonly Listed[]): string =>
  `${shortFigure(total(items, ({ tokens }) => tokens))} tokens in every request`;
const pluginName = ({ kind, name }: Listing): string | undefined =>
  kind === 'skill' || kind === 'agent' ? /^([^:]+):/.exec(name)?.[1] : undefined;

/** The plugins of which nothing was ever used. A plugin's skill may be called by its short name. */
function unusedPlugins(items: readonly Listed[], used: ReadonlySet<string>): Map<string, Listed[]> {
  const calls = [...used];
  const isUsed = (plugin: string, members: readonly Listed[]): boolean =>
    members.some(({ kind, name }) => used.has(keyOf({ kind, name: name.slice(plugin.length + 1) }))) ||
    calls.some((call) => call.includes(` ${plugin}:`) || call.startsWith(`mcp plugin_${plugin}_`));
  const plugins = [...groupedBy(items, (item) => pluginName(item) ?? '')];
  return new Map(plugins.filter(([plugin, members]) => plugin !== '' && !isUsed(plugin, members)));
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

function adviceOnHost(threads: readonly RecordedThread[], current: Listed[], commands: HostCommands): Advice[] {
  const used = new Set(
    threads.flatMap((each) => [...Object.keys(each.lastUsedAt), ...each.usedServers.map((name) => `mcp ${name}`)]),
  );
  const proven = current.filter(
    ({ sessions, name, server }) => sessions >= MIN_SESSIONS_LISTED && PLAIN_NAME.test(server ?? name),
  );
  const plugins = unusedPlugins(proven, used);
  const servers = groupedBy(
    proven.filter(({ server }) => server && !used.has(`mcp ${server}`)),
    ({ server = '' }) => server,
  );
  const unused = proven.filter((item) => !used.has(keyOf(item)) && !plugins.has(pluginName(item) ?? ''));
  // A plugin's skills can only be turned off together.
  const ownSkills = unused.filter((item) => item.kind === 'skill' && !pluginName(item));
  const agents = unused.filter(({ kind }) => kind === 'agent');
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

    hideAdvice('skill', ownSkills, commands),
    hideAdvice('agent', agents, commands),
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

/** What is listed in every request and never used, and instructions that have grown long. */
export function prefixAdvice(replay: Replay): Advice[] {
  return [...replay.clients].flatMap(([reader, client]) => {
    const threads = replay.threads.filter((thread) => thread.reader === reader);
    if (!client || !reader.levers) return [];
    return adviceOnHost(threads, stillListed(threads, replay, client), reader.levers.commands);
  });
}
