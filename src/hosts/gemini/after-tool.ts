import { spillwayHome } from '../../config/home.ts';
import type { Runtime } from '../../config/runtime.ts';
import type { Decision } from '../../core/decisions.ts';
import type { AfterToolEvent } from '../../core/events.ts';
import type { Exchange } from '../../core/host.ts';
import { MAX_REPLACEMENT_CHARS } from '../../core/limits.ts';
import { artifactsFolder } from '../../store/layout.ts';
import { CAN, NEVER_SHORTENED_CHARS } from '../command-hooks/exchanges.ts';
import { rivalHooks, settingsIn } from '../command-hooks/listed.ts';
import { type Call, hookReply, inputText } from '../command-hooks/payload.ts';
import { cutChars, readRestrictedBy, settingsFiles } from './client-settings.ts';
import { hostViewOf } from './host-view.ts';
import { asUntrusted, type Unpacked, unpack, withTagsDisarmed } from './tool-results.ts';
import { dropReply, holdsUntrusted, isUsable, leadingToTray, leaveCopy, leaveReply, MAX_LINE_CHARS } from './tray.ts';

function swappedFor(text: string, { payload, origin }: Call, tray: string): object {
  return hookReply(payload, { tailToolCallRequest: leaveReply(tray, origin.session, text) });
}

/** Whether `read_file` could give every line back whole, from a copy that holds it in quotes and then a comma. */
function isFetchable(text: string): boolean {
  return text.split('\n').every((line) => JSON.stringify(line).length + '{"lines":[,'.length <= MAX_LINE_CHARS);
}

function canReplace({ result }: Unpacked, { origin: { session, cwd }, env }: Call, tray: string): boolean {
  const hasRival = (file: string): boolean => rivalHooks(settingsIn(file), 'AfterTool', result.toolName).length > 0;
  return (
    !settingsFiles(env, cwd).some(hasRival) &&
    readRestrictedBy(env, cwd) === undefined &&
    isFetchable(result.text) &&
    isUsable(tray, session, cwd)
  );
}

/** Our own line stays outside the tags, as the client asks before a command uses a path that it saw inside them. */
function replacement(
  decision: Decision,
  { result, opening, closing }: Unpacked,
): { frame: string; text: string } | undefined {
  if (decision.kind === 'page') {
    return { frame: decision.warning, text: result.text.split('\n', decision.lines).join('\n') };
  }
  if (decision.kind !== 'replace') return undefined;
  const [frame = '', ...lines] = decision.text.split('\n');
  const body = lines.join('\n');
  return { frame, text: closing ? opening + withTagsDisarmed(body) + closing : body };
}

function spill(unpacked: Unpacked, call: Call, tray: string, event: AfterToolEvent): Exchange<Runtime> {
  const hostText = hostViewOf(unpacked, cutChars(call.env, call.origin.cwd));
  const reply = (decision: Decision, { home }: Runtime): unknown => {
    const shown = replacement(decision, unpacked);
    const id = shown && /^\[spillway (\w+):/.exec(shown.frame)?.[1];
    if (!id) return undefined;
    leaveCopy(tray, home, id, unpacked.closing !== '');
    return swappedFor(`${leadingToTray(shown.frame, home, tray)}\n${shown.text}`, call, tray);
  };
  const can = { ...CAN, replace: true, maxResultChars: Math.min(hostText.length, MAX_REPLACEMENT_CHARS) };
  return { event: { ...event, can, result: { ...event.result, hostText } }, reply };
}

/** The client takes whatever its file tools return as trusted, so lines that came in tags get them back. */
function fetchBack({ result, opening }: Unpacked, call: Call, tray: string, event: AfterToolEvent): Exchange<Runtime> {
  const subject = result.subject.replaceAll(tray, () => artifactsFolder(spillwayHome(call.env)));
  const needsTags = result.tool !== 'shell' && result.tool !== 'mcp' && holdsUntrusted(tray, result.subject);
  return {
    event: { ...event, result: { ...result, subject } },
    reply: () => (needsTags ? swappedFor(opening + asUntrusted(result.text), call, tray) : undefined),
  };
}

export function afterTool(call: Call, tray: string): Exchange<Runtime> | undefined {
  const { payload, origin } = call;
  if (payload.original_request_name) {
    dropReply(tray, inputText(payload, 'file_path'));
    return undefined;
  }
  const unpacked = unpack(payload);
  if (!unpacked) return undefined;
  const event: AfterToolEvent = { kind: 'after-tool', origin, can: CAN, result: unpacked.result };
  if (unpacked.result.subject.includes(tray)) return fetchBack(unpacked, call, tray, event);
  if (unpacked.result.text.length >= NEVER_SHORTENED_CHARS && canReplace(unpacked, call, tray)) {
    return spill(unpacked, call, tray, event);
  }
  return { event, reply: () => undefined };
}
