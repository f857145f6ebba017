import { existsSync } from 'node:fs';
import { type NewArtifact, newArtifactId, readArtifact, saveArtifact, textOf } from '../../artifacts/artifact-file.ts';
import { imageAsText } from '../../artifacts/image.ts';
import type { ArtifactInfo } from '../../artifacts/index-log.ts';
import type { Runtime } from '../../config/runtime.ts';
import type { Origin } from '../../core/events.ts';
import { clipped, linesOf } from '../../core/lines.ts';
import { SWEEP_RULE } from '../../cost/record-levers.ts';
import { failureReason } from '../../reduce/failure-line.ts';
import { maskSecrets } from '../../rules/secrets.ts';
import type { Message, ToolCall } from '../../sessions/message.ts';
import { artifactPath } from '../../store/layout.ts';
import type { SweepItem } from '../policy/sweep.ts';

const MAX_SUBJECT_CHARS = 500;
const MAX_KEY_LINE_CHARS = 200;
const PREVIEW_FRAME = /^(?:Exit code \d+\n)?\[spillway ([a-z0-9]{8}): /;
const STATUS_LINE = /^Exit code (\d+)\n?/;

type Details = Pick<NewArtifact, 'tool' | 'subject' | 'summary' | 'exitCode' | 'masked'>;

/** Stores a text and reads it back, or throws. */
function store(runtime: Runtime, origin: Origin, details: Details, text: string): ArtifactInfo {
  const { home, project } = runtime;
  const { host, session, agent } = origin;
  const place = { id: newArtifactId(home), at: runtime.now(), host, session, agent, project: project.key };
  const info = saveArtifact(home, { ...place, ...details, rule: SWEEP_RULE }, text);
  const artifact = readArtifact(home, info.id);
  if (!artifact || textOf(artifact) !== text)
    throw new Error(`artifact ${info.id} did not read back as it was written`);
  return info;
}

export function callSubject(runtime: Runtime, { kind, command, path, target, input }: ToolCall): string {
  const subject = kind === 'mcp' ? undefined : (command ?? path ?? target);
  return clipped(maskSecrets(subject ?? JSON.stringify(input), runtime).text, MAX_SUBJECT_CHARS);
}

/** Why a failure failed, and otherwise the last line, where programs put their totals. */
function keyLines(output: string, isError: boolean): string[] {
  const line = (isError && failureReason(output)) || linesOf(output).findLast((each) => /[\p{L}\p{N}]/u.test(each));
  return line ? [clipped(line, MAX_KEY_LINE_CHARS)] : [];
}

/** A preview already has the whole output stored, unless some command only printed such a frame, or the artifact is gone. */
export function storeResult(
  runtime: Runtime,
  origin: Origin,
  { call, result }: SweepItem,
  stored: ReadonlyMap<string, ArtifactInfo>,
): ArtifactInfo {
  const subject = callSubject(runtime, call);
  const known = stored.get(PREVIEW_FRAME.exec(result.text)?.[1] ?? '');
  const isSameCall = known?.tool === call.name && (call.kind !== 'shell' || known.subject === subject);
  if (known && isSameCall && existsSync(artifactPath(runtime.home, known.id))) return known;

  const { text, count } = maskSecrets(result.text, runtime);
  const status = result.isError ? STATUS_LINE.exec(text)?.[1] : undefined;
  const summary = keyLines(text.replace(STATUS_LINE, ''), result.isError);
  const exitCode = status === undefined ? undefined : Number(status);
  return store(runtime, origin, { tool: call.name, subject, exitCode, summary, masked: count || undefined }, text);
}

export function storeImages(runtime: Runtime, origin: Origin, { call, result }: SweepItem): ArtifactInfo[] {
  const details = { tool: call.name, subject: callSubject(runtime, call), summary: [] };
  return (result.images ?? []).map((image) => store(runtime, origin, details, imageAsText(image)));
}

/** One long string of a call's input, such as a file's new text, so that it comes back exactly as it was written. */
export function storeInput(runtime: Runtime, origin: Origin, call: ToolCall, string: string): ArtifactInfo {
  const { text, count } = maskSecrets(string, runtime);
  const details = { tool: call.name, subject: callSubject(runtime, call), summary: [], masked: count || undefined };
  return store(runtime, origin, details, text);
}

/** All the thinking that can be read, as one artifact. The rest is encrypted, and the API will not take it back. */
export function storeThinking(
  runtime: Runtime,
  origin: Origin,
  messages: readonly Message[],
): ArtifactInfo | undefined {
  const { text, count } = maskSecrets(messages.flatMap(({ thinking }) => thinking?.text || []).join('\n\n'), runtime);
  const details = {
    tool: 'thinking',
    subject: 'the agent’s earlier thinking',
    summary: [],
    masked: count || undefined,
  };
  return text ? store(runtime, origin, details, text) : undefined;
}
