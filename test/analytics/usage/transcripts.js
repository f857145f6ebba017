import { join } from 'node:path';

export const NOON = Date.parse('2026-03-10T12:00:00Z');
export const MINUTE = 60_000;
export const HOUR = 60 * MINUTE;

/** One row of a reply. The model costs $3 and $15 for a million input and output tokens. */
export function reply(id, { at = NOON, model = 'claude-sonnet-4-6', content = [], row, ...counts } = {}) {
  const { input = 0, output = 0, read = 0, write5m = 0, write1h = 0, speed } = counts;
  const usage = {
    input_tokens: input,
    output_tokens: output,
    cache_read_input_tokens: read,
    cache_creation_input_tokens: write5m + write1h,
    cache_creation: { ephemeral_5m_input_tokens: write5m, ephemeral_1h_input_tokens: write1h },
    speed,
  };
  const timestamp = new Date(at).toISOString();
  return { type: 'assistant', requestId: `req_${id}`, timestamp, message: { id, model, content, usage }, ...row };
}

export const call = (id, name, input) => ({ type: 'tool_use', id, name, input });

export const result = (id, content) => ({
  type: 'user',
  message: { role: 'user', content: [{ type: 'tool_result', tool_use_id: id, content }] },
});

export const jsonLines = (rows) => rows.map((row) => `${JSON.stringify(row)}\n`).join('');

export const transcriptPath = (box, name = 'shop/session-1') =>
  join(box.env.CLAUDE_CONFIG_DIR, 'projects', `${name}.jsonl`);

export const writeTranscript = (box, rows, name) => box.write(transcriptPath(box, name), jsonLines(rows));

export async function jsonOf(box, args) {
  const { stdout, stderr, exitCode } = await box.cli([...args, '--json']);
  if (exitCode !== 0) throw new Error(stderr);
  return JSON.parse(stdout);
}
