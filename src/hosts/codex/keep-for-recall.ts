import { newArtifactId } from '../../artifacts/artifact-file.ts';
import type { Runtime } from '../../config/runtime.ts';
import type { AfterToolEvent } from '../../core/events.ts';
import { withDeadline } from '../../pipeline/deadline.ts';
import { needsWork } from '../../pipeline/gate.ts';
import { keepResult } from '../../pipeline/spill/keep-result.ts';
import { shorten } from '../../pipeline/spill/shorten.ts';
import { despiteFaults } from '../../store/faults.ts';

/** Stores a result that would have been shortened if it could be, for recall and search. It earns no saving. */
export function keepForRecall(event: AfterToolEvent, runtime: Runtime): void {
  const { result, can, origin } = event;
  const keep = (): void => {
    if (!needsWork(event, runtime)) return;
    const id = newArtifactId(runtime.home);
    const shortened = shorten(result, can, runtime, id);
    if (shortened) keepResult(id, result, shortened, origin, runtime);
  };
  despiteFaults(runtime.home, 'codex after-tool', () => withDeadline(runtime.settings.hookDeadlineMs, keep));
}
