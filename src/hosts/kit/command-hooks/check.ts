import { existsSync, readFileSync, statSync } from 'node:fs';
import { type ParseError, parse } from 'jsonc-parser';
import { spillwayHome } from '../../../config/home.ts';
import { readUserJson } from '../../../config/user-file.ts';
import type { Finding, SetupContext } from '../../../core/host.ts';
import { clipped } from '../../../core/lines.ts';
import { cloneFindings, nodeFindings } from '../installation.ts';
import { lastSeenAt } from '../last-seen.ts';
import { type HookedHost, hearsTooLittle, isOurs, listedHooks, rivalHooks, scriptIn, settingsIn } from './listed.ts';

/** The first line that does not parse, with no trailing comma allowed. */
export function lineAtFault(text: string, allowsComments: boolean): number | undefined {
  const errors: ParseError[] = [];
  parse(text, errors, { disallowComments: !allowsComments, allowEmptyContent: true });
  return errors[0] && text.slice(0, errors[0].offset).split('\n').length;
}

/** Why the host cannot read a file that we can. */
export function syntaxProblem({ name, allowsComments }: HookedHost, file: string): string | undefined {
  const text = readFileSync(file, 'utf8');
  const line = lineAtFault(text, allowsComments);
  if (line === undefined) return undefined;
  const cause = text.startsWith('\uFEFF')
    ? 'its byte-order mark'
    : `the ${allowsComments ? '' : 'comment or '}stray comma near line ${line}`;
  return `${name} cannot read ${file} until you remove ${cause}`;
}

export function listing(host: HookedHost, context: SetupContext): Finding {
  const topic = 'plugin';
  const file = host.file(context.env);
  const listed = listedHooks(readUserJson(file)).filter(isOurs);
  const problem = syntaxProblem(host, file);
  if (problem) return { level: 'problem', topic, detail: problem };
  const mend = `Run: spillway install ${host.name}`;
  const missing = host.hooks.find(
    ({ event, matcher }) => !listed.some((hook) => hook.event === event && !hearsTooLittle(hook, matcher)),
  );
  if (missing)
    return { level: 'problem', topic, detail: `${file} lacks our ${missing.event} hook, or has an old one. ${mend}` };
  const gone = listed.map(({ command }) => scriptIn(command)).find((script) => script && !existsSync(script));
  if (gone) return { level: 'problem', topic, detail: `${file} starts ${gone}, which is gone. ${mend}` };
  return { level: 'ok', topic, detail: `listed in ${file}` };
}

function lastRun(host: HookedHost, { env }: SetupContext): Finding {
  const topic = 'hooks';
  const seen = lastSeenAt(spillwayHome(env), host.name, 'hooks');
  if (seen && seen >= statSync(host.file(env)).mtimeMs) {
    return { level: 'ok', topic, detail: `they last started at ${new Date(seen).toISOString()}` };
  }
  return { level: 'limited', topic, detail: `they have not run since their file last changed. ${host.activation}` };
}

export function hookFindings(host: HookedHost, context: SetupContext): Finding[] {
  const unless = host.neverRewrites ? '' : ' unless execRewriteUnchecked is set';
  const detail = `it judges permissions on the rewritten command, so there is no head cap, and no RTK${unless}`;
  return [
    listing(host, context),
    ...cloneFindings(context.pluginRoot),
    ...nodeFindings(context),
    lastRun(host, context),
    { level: 'limited', topic: 'rewrite', detail },
  ];
}

export function clashFindings(files: readonly string[], event: string, toolNames: readonly string[]): Finding[] {
  return files.flatMap((file) => {
    const settings = settingsIn(file);
    const commands = toolNames.flatMap((tool) => rivalHooks(settings, event, tool).map(({ command }) => command));
    return [...new Set(commands)].map((command) => ({
      level: 'limited' as const,
      topic: 'clash',
      detail: `the ${event} hook \`${clipped(command, 80)}\` in ${file} may change results, so those it sees are not shortened`,
    }));
  });
}
