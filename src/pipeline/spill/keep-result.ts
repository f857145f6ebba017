import { saveArtifact } from '../../artifacts/artifact-file.ts';
import type { Runtime } from '../../config/runtime.ts';
import type { Origin, ToolResult } from '../../core/events.ts';
import { clipped } from '../../core/lines.ts';
import { maskSecrets } from '../../rules/secrets.ts';
import type { Shortened } from './shorten.ts';

const MAX_SUBJECT_CHARS = 500;
const MAX_KEY_LINE_CHARS = 200;

/** Stores the whole of a result that is about to be shortened. It throws if it cannot, and then nothing is hidden. */
export function keepResult(
  id: string,
  result: ToolResult,
  shortened: Shortened,
  origin: Origin,
  runtime: Runtime,
): void {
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
      subject: clipped(maskSecrets(result.subject, runtime.settings).text, MAX_SUBJECT_CHARS),
      exitCode: result.exitCode,
      rule: reduction.rule,
      summary: reduction.keyLines.map((line) => clipped(line, MAX_KEY_LINE_CHARS)),
      masked: masked || undefined,
      partial: result.partial,
    },
    stored,
  );
}
