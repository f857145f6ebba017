import { spawnSync } from 'node:child_process';
import { statSync } from 'node:fs';
import { basename, join } from 'node:path';
import { parse } from 'smol-toml';
import { readUserText } from '../../config/user-file.ts';
import type { Denies } from '../../core/events.ts';
import { asCount, asFields, asList, asText, type Fields } from '../../sessions/fields.ts';
import { policyFiles, settingsDropRead, settingsFiles, userFolder } from './client-settings.ts';

/** A file that we cannot parse may restrict anything. A rule for an MCP server is about none of its own tools. */
function rulesIn(file: string): Fields[] {
  try {
    return asList(parse(readUserText(file)).rule)
      .map(asFields)
      .filter(({ mcpName }) => mcpName === undefined);
  } catch {
    return [{ toolName: '*', decision: 'ask_user' }];
  }
}

const isFor = ({ toolName }: Fields, tool: string): boolean =>
  [toolName].flat().some((name) => name === tool || name === '*');

/** Whether a rule may cover our replies. One whose pattern only names other words, such as `\.env`, does not. */
function mayCoverReplies({ argsPattern }: Fields, replies: string): boolean {
  const pattern = asText(argsPattern);
  const words = pattern.replace(/file_path|\\\w/g, '').match(/[a-z]{2,}/gi) ?? [];
  return words.length === 0 || pattern.includes('(?!') || words.some((word) => replies.includes(word));
}

/** The file that takes `read_file` away or puts a prompt on it, if there is one. */
export function readRestrictedBy(env: NodeJS.ProcessEnv, cwd: string): string | undefined {
  const replies = join(userFolder(env), 'tmp', basename(cwd), 'spillway', '.ts');
  const stopsRead = (rule: Fields): boolean =>
    isFor(rule, 'read_file') && rule.decision !== 'allow' && mayCoverReplies(rule, replies);
  return (
    settingsFiles(env, cwd).find(settingsDropRead) ??
    policyFiles(env, cwd).find((file) => rulesIn(file).some(stopsRead))
  );
}

/** No hook is told of `--policy`, so we look at the processes that started us. Where they cannot be listed, it may be there. */
export function mayHavePolicyFlag(): boolean {
  const { status, stdout } = spawnSync('ps', ['-Aww', '-o', 'pid=', '-o', 'ppid=', '-o', 'args='], {
    encoding: 'utf8',
  });
  const hasFlag = (pid: string): boolean => {
    const [, parent, args = ''] = new RegExp(`^ *${pid} +(\\d+) (.*)`, 'm').exec(stdout) ?? [];
    return / --(?:admin-?)?policy\b/i.test(args) || (parent !== undefined && parent !== pid && hasFlag(parent));
  };
  return status !== 0 || hasFlag(String(process.ppid));
}

/** `args` has a command with no others on its line, as the client judges each by itself. */
function matches({ commandPrefix = [], commandRegex, argsPattern = '' }: Fields, args: Fields): boolean {
  const prefixes = [commandPrefix].flat();
  if (prefixes.length > 0) return prefixes.some((prefix) => `${args.command} `.startsWith(`${prefix} `));
  return new RegExp(commandRegex ? `"command":"(?:${commandRegex})` : asText(argsPattern)).test(JSON.stringify(args));
}

/** The matching rule of the highest priority decides, unless it is older than the call, or only for a mode or a subagent. */
export function deniedByPolicies(env: NodeJS.ProcessEnv, cwd: string): Denies {
  const rules = policyFiles(env, cwd)
    .flatMap((file) => rulesIn(file).map((rule) => ({ rule, since: statSync(file).mtimeMs })))
    .filter(({ rule }) => !rule.modes && !rule.subagent)
    .sort((a, b) => asCount(b.rule.priority) - asCount(a.rule.priority));
  return ({ tool, subject, at, commands }) => {
    const isShell = tool === 'run_shell_command';
    const calls = isShell ? commands().map((words) => ({ command: words.join(' ') })) : [{ file_path: subject }];
    const deciding = calls.flatMap((args) => rules.find(({ rule }) => isFor(rule, tool) && matches(rule, args)) ?? []);
    return deciding.some(({ rule, since }) => rule.decision === 'deny' && since > at);
  };
}
