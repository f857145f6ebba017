import { existsSync } from 'node:fs';
import type { Runtime } from '../config/runtime.ts';
import type { Origin } from '../core/events.ts';
import { fingerprint } from '../core/fingerprint.ts';
import { linesOf } from '../core/lines.ts';
import { openingMarker } from '../core/marker.ts';
import { failureReason } from '../reduce/failure-line.ts';
import { maskOutput } from '../rules/secrets.ts';
import type { CallResult, ToolCall } from '../sessions/message.ts';
import { artifactPath } from '../store/layout.ts';
import { imageAsText } from './image.ts';
import { type ArtifactInfo, sessionArtifacts } from './index-log.ts';
import { lineageOf } from './lineage.ts';
import { type About, storedSubject, storeText } from './store-text.ts';

const STATUS_LINE = /^Exit code (\d+)\n?/;

/** Stores the parts of calls, each as an artifact whose subject is what was run. What is stored already is reused. */
export interface CallStore {
  result(call: ToolCall, result: CallResult): ArtifactInfo;
  images(call: ToolCall, result: CallResult): ArtifactInfo[];
  /** One long string of the call's input, such as a file's new text. */
  input(call: ToolCall, text: string): ArtifactInfo;
}

function subjectOf({ kind, command, path, target, input }: ToolCall): string {
  if (kind === 'search' && target && typeof input.path === 'string') return `${target} ${input.path}`;
  return (kind === 'mcp' ? undefined : (command ?? path ?? target)) ?? JSON.stringify(input);
}

/** The status, and one key line: why a failure failed, or else the last line, where programs put their totals. */
function outcome(text: string, isError: boolean): Pick<About, 'exitCode' | 'summary'> {
  const status = isError ? STATUS_LINE.exec(text)?.[1] : undefined;
  const output = text.replace(STATUS_LINE, '');
  const line = (isError && failureReason(output)) || linesOf(output).findLast((each) => /[\p{L}\p{N}]/u.test(each));
  return { exitCode: status === undefined ? undefined : Number(status), summary: line ? [line] : [] };
}

export function callStore(runtime: Runtime, origin: Origin, rule: string): CallStore {
  const { home } = runtime;
  const stored = lineageOf(home, origin.session).flatMap((session) => sessionArtifacts(home, session));
  const known = new Map(stored.flatMap((info) => [info.id, info.print ?? info.id].map((key) => [key, info])));
  const find = (key: string): ArtifactInfo | undefined => {
    const info = known.get(key);
    return info && existsSync(artifactPath(home, info.id)) ? info : undefined;
  };
  const store = (call: ToolCall, text: string, describe?: (masked: string) => Partial<About>): ArtifactInfo => {
    const masked = maskOutput(subjectOf(call), text, runtime);
    const about = { tool: call.name, subject: subjectOf(call), rule, ...describe?.(masked.text) };
    const print = fingerprint(`${call.id} ${about.isInput} ${masked.text}`);
    return find(print) ?? storeText(runtime, origin, { ...about, print }, masked);
  };
  return {
    result(call, { text, isError }) {
      // A preview has its whole output stored, unless some command only printed such a frame.
      const whole = find(openingMarker(text)?.id ?? '');
      const isSameCall =
        whole?.tool === call.name &&
        (call.kind !== 'shell' || whole.subject === storedSubject(subjectOf(call), runtime));
      return whole && isSameCall ? whole : store(call, text, (masked) => outcome(masked, isError));
    },
    images: (call, { images = [] }) => images.map((image) => store(call, imageAsText(image))),
    input: (call, text) => store(call, text, () => ({ isInput: true })),
  };
}
