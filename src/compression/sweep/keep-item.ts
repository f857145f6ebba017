import { existsSync } from 'node:fs';
import { newArtifactId, readArtifact, saveArtifact, textOf } from '../../artifacts/artifact-file.ts';
import type { ArtifactInfo } from '../../artifacts/index-log.ts';
import type { Runtime } from '../../config/runtime.ts';
import type { Origin } from '../../core/events.ts';
import { clipped, linesOf } from '../../core/lines.ts';
import { maskSecrets } from '../../rules/secrets.ts';
import { artifactPath } from '../../store/layout.ts';
import type { SweepItem } from '../policy/sweep.ts';
import { textField } from '../tool-uses.ts';

export const SWEEP_RULE = 'sweep';
const MAX_SUBJECT_CHARS = 500;
const MAX_KEY_LINE_CHARS = 200;
const PREVIEW_FRAME = /^(?:Exit code \d+\n)?\[spillway ([a-z0-9]{8}): /;
const FAILURE = /\b(?:\w*(?:error|exception)|fail(?:ed|ure|s)?|fatal|panic)\b/i;

function subjectOf({ input }: SweepItem['call']): string {
  const named = ['command', 'pattern', 'file_path', 'url', 'query'].map((field) => textField(input, field));
  return named.find(Boolean) ?? JSON.stringify(input);
}

/** A failure's first error, and otherwise the last line, where programs put their totals. */
function keyLineOf(text: string, isError: boolean): string[] {
  const lines = linesOf(text).filter((line) => /[\p{L}\p{N}]/u.test(line) && !/^Exit code \d+$/.test(line));
  const line = (isError ? lines.find((each) => FAILURE.test(each)) : undefined) ?? lines.at(-1);
  return line ? [clipped(line, MAX_KEY_LINE_CHARS)] : [];
}

/** Where the bodies of an Edit begin and end would be lost if they were simply joined. */
function textToStore({ part, call, text }: SweepItem): string {
  return part === 'input' && call.name !== 'Write' ? JSON.stringify(call.input, null, 1) : text;
}

/**
 * Stores an item and reads it back, or throws. A preview already has the whole output stored, unless its frame is only
 * an imitation that some command printed, or the artifact is gone.
 */
export function keepItem(
  runtime: Runtime,
  origin: Origin,
  item: SweepItem,
  stored: ReadonlyMap<string, ArtifactInfo>,
): ArtifactInfo {
  const { home } = runtime;
  const { call, result, part } = item;
  const subject = clipped(maskSecrets(subjectOf(call), runtime).text, MAX_SUBJECT_CHARS);
  const known = part === 'result' ? stored.get(PREVIEW_FRAME.exec(item.text)?.[1] ?? '') : undefined;
  const isSameCall = known?.tool === call.name && (call.name !== 'Bash' || known.subject === subject);
  if (known && isSameCall && existsSync(artifactPath(home, known.id))) return known;

  const { text, count } = maskSecrets(textToStore(item), runtime);
  const exitCode = result.isError ? /^Exit code (\d+)/.exec(text)?.[1] : undefined;
  const details = {
    id: newArtifactId(home),
    at: runtime.now(),
    host: origin.host,
    session: origin.session,
    project: runtime.project.key,
    tool: call.name,
    subject,
    exitCode: exitCode === undefined ? undefined : Number(exitCode),
    rule: SWEEP_RULE,
    summary: keyLineOf(text, result.isError),
    masked: count || undefined,
  };
  const info = saveArtifact(home, details, text);
  const artifact = readArtifact(home, info.id);
  if (!artifact || textOf(artifact) !== text)
    throw new Error(`artifact ${info.id} did not read back as it was written`);
  return info;
}
