import type { AppendedRow, Engine, Next } from './engine.ts';

const OUR_HOOK_RAN =
  /\n(?:.\[\d+m)?PreCompact \[[^\n]*\/dist\/hook\.cjs" claude-code\] completed successfully(?:.\[\d+m)?(?=\n|<\/)/;

/** What `/compact` prints goes to the model too, so it loses our hook's command line. */
export async function onCompactionRow(_$: Engine, row: AppendedRow, next: Next<AppendedRow, object>): Promise<object> {
  const [block, ...others] = row.message.content;
  if (!block?.text?.startsWith('<local-command-stdout>')) return next(row);
  const text = block.text.replace(OUR_HOOK_RAN, '');
  return next({ ...row, message: { ...row.message, content: [{ ...block, text }, ...others] } });
}
