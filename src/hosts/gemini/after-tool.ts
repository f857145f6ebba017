import { existsSync } from 'node:fs';
import { spillwayHome } from '../../config/home.ts';
import type { Runtime } from '../../config/runtime.ts';
import type { Decision } from '../../core/decisions.ts';
import type { HostCall } from '../../core/host.ts';
import { MAX_REPLACEMENT_CHARS } from '../../core/limits.ts';
import { writeAtomically } from '../../store/files.ts';
import { artifactsFolder } from '../../store/layout.ts';
import { CAN, NEVER_SHORTENED_CHARS } from '../kit/command-hooks/exchanges.ts';
import { type Call, hookReply, inputText } from '../kit/command-hooks/payload.ts';
import { cutChars, rivals } from './client-settings.ts';
import { fittingInTags, hostViewOf } from './host-view.ts';
import { mayHavePolicyFlag, readRestrictedBy } from './policies.ts';
import { asUntrusted, type Unpacked, unpack, withTagsDisarmed } from './tool-results.ts';
import {
  dropReply,
  holdsUntrusted,
  isUsable,
  leadingToTray,
  leaveCopy,
  leaveReply,
  MAX_LINE_CHARS,
  readProof,
} from './tray.ts';

function swappedFor(text: string, { payload, origin }: Call, tray: string): object {
  return hookReply(payload, { tailToolCallRequest: leaveReply(tray, origin.session, text) });
}

/** Whether `read_file` could give every line back whole, from a copy that holds it in quotes and then a comma. */
function isFetchable(text: string): boolean {
  return text.split('\n').every((line) => JSON.stringify(line).length + '{"lines":[,'.length <= MAX_LINE_CHARS);
}

function canReplace({ result }: Unpacked, { origin: { session, cwd }, env }: Call, tray: string): boolean {
  return (
    rivals(env, cwd, [result.toolName]).length === 0 &&
    readRestrictedBy(env, cwd) === undefined &&
    existsSync(readProof(env, session)) &&
    isFetchable(result.text) &&
    isUsable(tray, session, cwd)
  );
}

/** Our own line stays outside the tags, as the client asks before a command uses a path that it saw inside them. */
function replacement(
  decision: Extract<Decision, { artifact: string }>,
  { result, opening, closing }: Unpacked,
): string {
  if (decision.kind === 'page') {
    const notes = result.partial ? [decision.warning, `[${result.partial}]`] : [decision.warning];
    return [...notes, decision.text].join('\n');
  }
  const [frame, ...lines] = decision.text.split('\n');
  return closing ? `${frame}\n${opening}${withTagsDisarmed(lines.join('\n'))}${closing}` : decision.text;
}

function spill(unpacked: Unpacked, call: Call, tray: string): HostCall<Runtime> {
  const { origin, env } = call;
  const hostText = hostViewOf(unpacked, cutChars(env, origin.cwd));
  const can = { ...CAN, replace: true, maxResultChars: Math.min(hostText.length, MAX_REPLACEMENT_CHARS) };
  const reply = (decision: Decision, { home }: Runtime): unknown => {
    if (decision.kind !== 'replace' && decision.kind !== 'page') return undefined;
    leaveCopy(tray, home, decision.artifact, unpacked.closing !== '');
    return swappedFor(leadingToTray(replacement(decision, unpacked), home, tray), call, tray);
  };
  return { event: { kind: 'after-tool', origin, can, result: { ...unpacked.result, hostText } }, reply };
}

/** The client takes whatever its file tools return as trusted, so lines that came in tags get them back. */
function fetchBack(unpacked: Unpacked, call: Call, tray: string): HostCall<Runtime> {
  const { origin, env } = call;
  const { result, opening, closing } = unpacked;
  const subject = result.subject.replaceAll(tray, () => artifactsFolder(spillwayHome(env)));
  const hostText = hostViewOf(unpacked, cutChars(env, origin.cwd));
  const reply = (): unknown => {
    if (closing || !holdsUntrusted(tray, result.subject)) return undefined;
    return swappedFor(opening + asUntrusted(fittingInTags(withTagsDisarmed(result.text))), call, tray);
  };
  return { event: { kind: 'after-tool', origin, can: CAN, result: { ...result, subject, hostText } }, reply };
}

export function afterTool(call: Call, tray: string): HostCall<Runtime> | undefined {
  const { payload, origin, env } = call;
  const proof = readProof(env, origin.session);
  if (payload.tool_name === 'read_file' && !existsSync(proof) && !mayHavePolicyFlag()) writeAtomically(proof, '');
  if (payload.original_request_name) {
    dropReply(tray, inputText(payload, 'file_path'));
    return undefined;
  }
  const unpacked = unpack(payload);
  if (!unpacked) return undefined;
  const { result } = unpacked;
  if (result.subject.includes(tray)) return fetchBack(unpacked, call, tray);
  if (result.text.length >= NEVER_SHORTENED_CHARS && canReplace(unpacked, call, tray))
    return spill(unpacked, call, tray);
  return { event: { kind: 'after-tool', origin, can: CAN, result }, reply: () => undefined };
}
