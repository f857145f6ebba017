import { relative, resolve } from 'node:path';
import { type ArtifactInfo, sessionArtifacts } from '../../artifacts/index-log.ts';
import { lineageOf } from '../../artifacts/lineage.ts';
import { noteDenied } from '../../artifacts/reach.ts';
import type { Runtime } from '../../config/runtime.ts';
import { asFields, type Fields } from '../../sessions/fields.ts';
import { simpleCommands } from '../../shell/commands.ts';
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

/** Whether the rules now deny the read, command or page whose output an artifact holds. */
function isDenied(
  rules: readonly PermissionRule[],
  { directory, worktree = directory }: OpencodeInput,
  { tool, subject, isInput }: ArtifactInfo,
): boolean {
  const subjects: Partial<Record<string, () => string[]>> = {
    read: () => [relative(worktree, resolve(directory, subject)).replaceAll('\\', '/')],
    bash: () => simpleCommands(subject).map((words) => words.join(' ')),
    webfetch: () => [subject],
  };
  return !isInput && (subjects[tool]?.() ?? []).some((each) => ruleFor(rules, tool, each)?.action === 'deny');
}

/** Call before the agent reads the store by any way, so that what the rules now deny is withheld. */
export function judgeArtifacts(
  { home }: Runtime,
  session: string,
  rules: readonly PermissionRule[],
  place: OpencodeInput,
): void {
  const verdicts = { denied: [] as string[], allowed: [] as string[] };
  for (const info of lineageOf(home, session).flatMap((each) => sessionArtifacts(home, each)))
    verdicts[isDenied(rules, place, info) ? 'denied' : 'allowed'].push(info.id);
  noteDenied(home, session, verdicts);
}
