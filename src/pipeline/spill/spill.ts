import { newArtifactId, saveArtifact } from '../../artifacts/artifact-file.ts';
import type { Runtime } from '../../config/runtime.ts';
import type { AfterToolEvent } from '../../core/events.ts';
import { clipped } from '../../core/lines.ts';
import { isWideText } from '../../core/terminal-text.ts';
import { maskSecrets } from '../../rules/secrets.ts';
import { capRead } from './read-cap.ts';
import { type Shortened, shorten } from './shorten.ts';

const MAX_SUBJECT_CHARS = 500;
const MAX_KEY_LINE_CHARS = 200;

export interface Spilled extends Shortened {
  id: string;
  /** The first page of a capped read is in `reduction.body`, and `shown` is only the warning that follows it. */
  isPage: boolean;
}

/**
 * Shortens a result and stores the whole of it. Gives undefined when it should be shown as it is. It throws if the
 * result cannot be stored, and then nothing is hidden.
 */
export function spill(
  { result, can, origin }: Pick<AfterToolEvent, 'result' | 'can' | 'origin'>,
  runtime: Runtime,
): Spilled | undefined {
  // Neither the rules nor a search could read it, so what we hid would be lost.
  if (isWideText(result.text)) return undefined;
  const id = newArtifactId(runtime.home);
  const preview = shorten(result, can, runtime, id);
  const shortened = preview ?? capRead(result, can, runtime, id);
  if (!shortened) return undefined;
  const { stored, masked, reduction } = shortened;
  saveArtifact(
    runtime.home,
    {
      id,
      at: runtime.now(),
      host: origin.host,
      session: origin.session,
      agent: origin.agent,
      project: runtime.project.key,
      tool: result.toolName,
      subject: clipped(maskSecrets(result.subject, runtime).text, MAX_SUBJECT_CHARS),
      exitCode: result.exitCode,
      rule: reduction.rule,
      summary: reduction.keyLines.map((line) => clipped(line, MAX_KEY_LINE_CHARS)),
      masked: masked || undefined,
      partial: result.partial,
    },
    stored,
  );
  return { ...shortened, id, isPage: !preview };
}
