import { Cli, type CommandClass } from 'clipanion';
import type { CliContext } from '../../cli/command.ts';

/** The first words of a file's commands, and the file, whose every export is a command. */
type Family = [words: readonly string[], load: () => Promise<Record<string, CommandClass<CliContext>>>];

const FAMILIES: readonly Family[] = [
  [['install', 'uninstall'], () => import('../../cli/commands/install.ts')],
  [['doctor'], () => import('../../cli/commands/doctor.ts')],
  [['settings', 'init'], () => import('../../cli/commands/settings.ts')],
  [['completion'], () => import('../../cli/commands/completion.ts')],
  [['show', 'search', 'list', 'prune'], () => import('../../cli/commands/artifacts.ts')],
  [['run', 'reduce', 'rewrite', 'count'], () => import('../../cli/commands/preview.ts')],
  [['demo'], () => import('../../cli/commands/demo.ts')],
  [['rules'], () => import('../../cli/commands/rules.ts')],
  [['stats'], () => import('../../cli/commands/stats.ts')],
  [['usage'], () => import('../../cli/commands/usage.ts')],
  [['usage'], () => import('../../cli/commands/usage-why.ts')],
  [['usage'], () => import('../../cli/commands/usage-team.ts')],
  [['advise', 'status'], () => import('../../cli/commands/advise.ts')],
  [['replay'], () => import('../../cli/commands/replay.ts')],
  [['report'], () => import('../../cli/commands/report.ts')],
  [['budget', 'calibrate', 'estimate', 'log', 'plan', 'scan'], () => import('../../cli/commands/budget.ts')],
  [['memory', 'context'], () => import('../../cli/commands/memory.ts')],
  [['skill'], () => import('../../cli/commands/skill.ts')],
  [['checkpoint'], () => import('../../cli/commands/checkpoint.ts')],
  [['compress', 'session'], () => import('../../cli/commands/compress.ts')],
  [['hook', 'mcp'], () => import('../../cli/commands/serve.ts')],
  [['statusline'], () => import('../../cli/commands/statusline.ts')],
];

const pathOf = ({ paths }: CommandClass<CliContext>): string => paths?.[0]?.join(' ') ?? '';

/** Loading every family takes longer than most commands do, so a first word selects its own. */
export async function makeCli(firstWord?: string): Promise<Cli<CliContext>> {
  const families = FAMILIES.filter(([words]) => firstWord === undefined || words.includes(firstWord));
  const modules = await Promise.all(families.map(([, load]) => load()));
  const commands = modules
    .flatMap((module) => Object.values(module))
    .filter(({ paths }) => firstWord === undefined || paths?.some(([word]) => word === firstWord))
    .sort((a, b) => (pathOf(a) < pathOf(b) ? -1 : 1));
  return Cli.from<CliContext>(commands, { binaryName: 'spillway', enableColors: false });
}
