import { existsSync, readFileSync, statSync } from 'node:fs';
import { type ParseError, parse } from 'jsonc-parser';
import { spillwayHome } from '../../../config/home.ts';
import { readUserJson } from '../../../config/user-file.ts';
import type { Finding, SetupContext } from '../../../core/host.ts';
import { clipped } from '../../../core/lines.ts';
import { isoTime } from '../../../core/time.ts';
import { limited, ok, problem } from '../findings.ts';
import { cloneWarning, nodeFindings } from '../installation.ts';
import { lastSeenAt } from '../last-seen.ts';
import { type FiledHook, type HookedHost, hearsTooLittle, isOurs, listedHooks, scriptIn } from './listed.ts';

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

export function listing(host: HookedHost, context: SetupContext): Finding[] {
  const file = host.file(context.env);
  const listed = listedHooks(readUserJson(file)).filter(isOurs);
  const unreadable = syntaxProblem(host, file);
  if (unreadable) return problem('plugin', unreadable);
  const mend = `Run: spillway install ${host.name}`;
  const missing = host.hooks.find(
    ({ event, matcher }) => !listed.some((hook) => hook.event === event && !hearsTooLittle(hook, matcher)),
  );
  if (missing) return problem('plugin', `${file} lacks our ${missing.event} hook, or has an old one. ${mend}`);
  const gone = listed.map(({ command }) => scriptIn(command)).find((script) => script && !existsSync(script));
  return gone ? problem('plugin', `${file} starts ${gone}, which is gone. ${mend}`) : ok('plugin', `listed in ${file}`);
}

function lastRun(host: HookedHost, { env }: SetupContext): Finding[] {
  const seen = lastSeenAt(spillwayHome(env), host.name, 'hooks');
  if (seen && seen >= statSync(host.file(env)).mtimeMs) return ok('hooks', `they last started at ${isoTime(seen)}`);
  return limited('hooks', `they have not run since their file last changed. ${host.activation}`);
}

export function hookFindings(host: HookedHost, context: SetupContext): Finding[] {
  const unless = host.neverRewrites ? '' : ' unless execRewriteUnchecked is set';
  const noRewrite = `it judges permissions on the rewritten command, so there is no cap, and no RTK${unless}`;
  return [
    ...listing(host, context),
    ...limited('plugin', cloneWarning(context.pluginRoot)),
    ...nodeFindings(context),
    ...lastRun(host, context),
    ...limited('rewrite', noRewrite),
  ];
}

export function clashes(rivals: FiledHook[], may = 'change results, so those it sees are not shortened'): Finding[] {
  const details = rivals.map(
    ({ event, command, file }) =>
      `the ${event} hook \`${clipped(command || 'with no command', 80)}\` in ${file} may ${may}`,
  );
  return limited('clash', ...new Set(details));
}
