import { existsSync } from 'node:fs';
import { newArtifactId, storeText } from '../../artifacts/store-text.ts';
import type { Runtime } from '../../config/runtime.ts';
import type { AfterToolEvent } from '../../core/events.ts';
import { isWideText } from '../../core/terminal-text.ts';
import { isSecretSource } from '../../rules/secrets.ts';
import { artifactPath } from '../../store/layout.ts';
import { capRead } from './read-cap.ts';
import { type Shortened, shorten } from './shorten.ts';

export interface Spilled extends Shortened {
  id: string;
  /** The first page of a capped read is in `reduction.body`, and `shown` is only the warning that follows it. */
  isPage: boolean;
}

/**
 * Shortens a result and stores the whole of it. Gives undefined when it should be shown as it is. It throws if the
 * result cannot be stored, and then nothing is hidden. An artifact that has the `id` already is taken to be this one.
 */
export function spill(
  { result, can, origin }: Pick<AfterToolEvent, 'result' | 'can' | 'origin'>,
  runtime: Runtime,
  givenId?: string,
): Spilled | undefined {
  // Neither the rules nor a search could read it, so what we hid would be lost.
  if (isWideText(result.text)) return undefined;
  const id = givenId ?? newArtifactId(runtime.home);
  const preview = shorten(result, can, runtime, id);
  const shortened = preview ?? capRead(result, can, runtime, id);
  if (!shortened || isSecretSource(result.subject, runtime)) return undefined;
  const { toolName: tool, subject, exitCode, partial } = result;
  const { rule, keyLines: summary } = shortened.reduction;
  if (!givenId || !existsSync(artifactPath(runtime.home, id)))
    storeText(runtime, origin, { id, tool, subject, exitCode, partial, rule, summary }, shortened.stored);
  return { ...shortened, id, isPage: !preview };
}
