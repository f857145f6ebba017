import type { Runtime } from '../../config/runtime.ts';
import type { HostCapabilities, ToolResult } from '../../core/events.ts';
import { linesOf } from '../../core/lines.ts';
import { isLeftAlone } from '../../rules/left-alone.ts';
import { maskSecrets } from '../../rules/secrets.ts';
import { frameLine } from './frame.ts';
import type { Shortened } from './shorten.ts';

/** With `autoLimitReadByDefault`, cuts a whole-file read to its first page. `shown` is the warning that follows it. */
export function capRead(
  result: ToolResult,
  can: HostCapabilities,
  runtime: Runtime,
  id: string,
): Shortened | undefined {
  const { autoLimitReadByDefault, defaultReadLimit, mode, summaryLineBudget } = runtime.settings;
  if (result.tool !== 'read' || result.ranged || !autoLimitReadByDefault || mode === 'tidy') return undefined;
  if (isLeftAlone(result.toolName, undefined, runtime.settings)) return undefined;
  const lines = linesOf(result.text);
  if (lines.length <= defaultReadLimit) return undefined;
  const stored = maskSecrets(result.text, runtime);
  const reduction = {
    body: lines.slice(0, defaultReadLimit).join('\n'),
    shownLines: defaultReadLimit,
    totalLines: lines.length,
    rule: 'read-cap',
    keyLines: stored.text.split('\n', summaryLineBudget),
  };
  const partial = `read lines ${defaultReadLimit + 1}-${lines.length} before you rewrite this file`;
  const shown = frameLine({ ...reduction, id, masked: 0 }, { ...result, partial }, can, runtime.home);
  return { shown, stored, reduction };
}
