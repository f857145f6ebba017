import { spillwayHome } from '../../config/home.ts';
import type { Runtime } from '../../config/runtime.ts';
import type { Decision } from '../../core/decisions.ts';
import type { ToolResult } from '../../core/events.ts';
import type { HostCall } from '../../core/host.ts';
import { artifactsFolder } from '../../store/layout.ts';
import { copyArtifact } from '../kit/artifact-copies.ts';
import { CAN, NEVER_SHORTENED_CHARS } from '../kit/command-hooks/exchanges.ts';
import { ANY_COPIES_FOLDER, copiesFolder, prepareCopies } from './copies.ts';
import { rivals } from './folders.ts';
import type { Call } from './payload.ts';
import { type Unpacked, unpack } from './tool-results.ts';

/** `view` cuts a longer line, and the client a longer result. */
const MAX_VIEW_BYTES = 20_000;
/** Where the client would send only a 900-character notice, a preview is a cost, paid to get the ending. */
const CUT_PREVIEW_CHARS = 4000;

/** Whether `view` could give every line back whole, from a copy that holds it in quotes. */
function isFetchable({ text }: ToolResult): boolean {
  // JSON takes at most six bytes for a character.
  const isShort = (line: string): boolean => line.length * 6 < MAX_VIEW_BYTES;
  return text.split('\n').every((line) => isShort(line) || Buffer.byteLength(JSON.stringify(line)) < MAX_VIEW_BYTES);
}

function spill({ result, status }: Unpacked, { origin }: Call, copies: string): HostCall<Runtime> {
  const sentChars = (result.hostText ?? result.text).length;
  const maxResultChars = sentChars < result.text.length ? CUT_PREVIEW_CHARS : Math.min(sentChars, MAX_VIEW_BYTES);
  const can = { ...CAN, replace: true, maxResultChars, copiesFolder: copies };
  const reply = (decision: Decision, { home }: Runtime): unknown => {
    if (decision.kind !== 'replace' && decision.kind !== 'page') return undefined;
    copyArtifact(copies, home, decision.artifact);
    const text = decision.kind === 'page' ? `${decision.text}\n\n${decision.warning}` : decision.text;
    return { modifiedResult: { resultType: 'success', textResultForLlm: text + status } };
  };
  return { event: { kind: 'after-tool', origin, can, result }, reply };
}

export function afterTool(call: Call): HostCall<Runtime> | undefined {
  const { origin, env } = call;
  const unpacked = unpack(call);
  if (!unpacked) return undefined;
  const { result, isReplaceable } = unpacked;
  // A read of a copy is a read of the store.
  const subject = result.subject.replace(ANY_COPIES_FOLDER, () => artifactsFolder(spillwayHome(env)));
  const isCandidate = isReplaceable && subject === result.subject && result.text.length >= NEVER_SHORTENED_CHARS;
  const copies = isCandidate ? copiesFolder(env, origin.session) : undefined;
  // Every hook is handed the original, so a preview could undo what another one withholds or redacts.
  if (copies && isFetchable(result) && rivals(env, origin.cwd, [result.toolName]).length === 0) {
    prepareCopies(copies);
    return spill(unpacked, call, copies);
  }
  const sent = { ...result, subject, text: result.hostText ?? result.text };
  return { event: { kind: 'after-tool', origin, can: CAN, result: sent }, reply: () => undefined };
}
