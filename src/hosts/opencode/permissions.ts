import { relative, resolve } from 'node:path';
import type { Denies } from '../../core/events.ts';
import { asFields, type Fields } from '../../sessions/fields.ts';
import { FETCH_NAME } from '../kit/fetch-tool.ts';
import type { OpencodeInput, PermissionRule } from './api.ts';

/** The rules of an agent in a session, or undefined if opencode does not tell. */
export async function rulesOf(
  client: OpencodeInput['client'],
  session: string,
  agent: unknown,
): Promise<PermissionRule[] | undefined> {
  try {
    const [agents, about] = await Promise.all([client.app.agents(), client.session.get({ path: { id: session } })]);
    const rules = agents.data?.find(({ name }) => name === agent)?.permission;
    return rules && about.data && [...rules, ...(about.data.permission ?? [])];
  } catch {
    return undefined;
  }
}

/** As in opencode, `git *` also matches a bare `git`. */
function matches(wildcard: string, text: string): boolean {
  const source = wildcard
    .replace(/[^\w*? ]/g, '\\$&')
    .replace(/ \*$|[*?]/g, (wild) => (wild === '?' ? '.' : wild === '*' ? '.*' : '(?: .*)?'));
  return new RegExp(`^${source}$`, 's').test(text);
}

function ruleFor(rules: readonly PermissionRule[], tool: string, subject: string): PermissionRule | undefined {
  return rules.findLast(({ permission, pattern }) => matches(permission, tool) && matches(pattern, subject));
}

/** opencode hides a tool that is denied, and leaves asking to the tool. Ours asks only if a rule singles it out. */
export function accessToFetch(
  rules: PermissionRule[] | undefined,
  prompt: Fields = {},
): PermissionRule['action'] | undefined {
  if (asFields(prompt.tools)[FETCH_NAME] === false) return 'deny';
  if (!rules) return undefined;
  const rule = ruleFor(rules, FETCH_NAME, '*');
  return !rule || (rule.action === 'ask' && rule.permission === '*') ? 'allow' : rule.action;
}

/** Judges an earlier read, command or page by the rules. */
export function deniedBy(
  rules: readonly PermissionRule[] = [],
  { directory, worktree = directory }: OpencodeInput,
): Denies {
  return ({ tool, subject, commands }) => {
    const subjects: Partial<Record<string, () => string[]>> = {
      read: () => [relative(worktree, resolve(directory, subject)).replaceAll('\\', '/')],
      bash: () => commands().map((words) => words.join(' ')),
      webfetch: () => [subject],
    };
    return (subjects[tool]?.() ?? []).some((each) => ruleFor(rules, tool, each)?.action === 'deny');
  };
}
