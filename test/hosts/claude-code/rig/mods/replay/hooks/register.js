// Answers every tool call from a recording. No tool runs: a hook that fails refuses, and the mock plays nothing until this has loaded.
const REFUSAL = { deny: 'Replayed.' };
const served = new Set();

async function recorded($, id) {
  const { text } = await $.http.fetch(`${await $.env.get('ANTHROPIC_BASE_URL')}/recorded`, {
    method: 'POST',
    body: JSON.stringify({ id }),
  });
  return JSON.parse(text);
}

/** Bash and Read are answered where the tool would run, so that PostToolUse hooks see them as usual. */
async function onRun($, e) {
  const { text, isError, result } = await recorded($, e.tool_use_id);
  if (isError || !result) return { deny: text };
  served.add(e.tool_use_id);
  return { result };
}

/** Every other result gets its recorded text as it is stored. */
async function onAppend($, e, next) {
  const content = [];
  for (const block of e.message.content) {
    const record =
      block.type === 'tool_result' && !served.has(block.tool_use_id) && (await recorded($, block.tool_use_id));
    content.push(record ? { ...block, content: record.text, is_error: record.isError } : block);
  }
  return next({ ...e, message: { ...e.message, content } });
}

export function register(on) {
  on('session.start', async ($, e, next) => {
    await recorded($, 'hello');
    return next(e);
  });
  on('tool.call', async ($, e, next) => ((await recorded($, e.tool_use_id)).result ? next(e) : REFUSAL)).catch(
    () => REFUSAL,
  );
  on('tool.check', () => ({ decision: 'allow' }));
  on('tool.run', onRun).catch(() => REFUSAL);
  on('session.append', { door: 'tool-result' }, onAppend);
}
