import { tool, user, writeTranscript } from '../compression/transcript.js';
import { fakeClient } from './fake-engine.js';

export const MINUTE = 60_000;
const FILE = 'export const total = price * quantity;\n'.repeat(400);
export const SUMMARY = { messages: ['the summary'] };

/** A session that read 30 files and then ran 20 small commands, as its transcript and as the client's rows. */
export function longSession(box, { isCold = true, last = [], session = 'session-one' } = {}) {
  const calls = [
    ...Array.from({ length: 30 }, (_, at) => tool('Read', { file_path: `/shop/${at}.ts` }, FILE)),
    ...Array.from({ length: 20 }, (_, at) => tool('Bash', { command: `echo ${at}` })),
    ...last,
  ];
  const start = Date.now() - (isCold ? 60 * MINUTE : MINUTE);
  const timed = calls.map(([call, result], at) => {
    const read = call.cacheRead ?? 15_000 + 5000 * Math.min(at, 30);
    const usage = {
      cache_read_input_tokens: read,
      cache_creation_input_tokens: read ? 5000 : 170_000,
      output_tokens: 3000,
    };
    const timestamp = new Date(start + at * 1000).toISOString();
    return [
      { ...call, timestamp, message: { ...call.message, model: 'claude-opus-5-6', usage } },
      { ...result, timestamp },
    ];
  });
  const messages = calls.flatMap(([call, result]) => {
    const [[{ id, name, input }], [{ content }]] = [call.message.content, result.message.content];
    return [
      { role: 'assistant', text: '', toolUses: [{ tool_use_id: id, tool: name, input }] },
      { role: 'user', text: '', toolUses: [], toolResults: [{ tool_use_id: id, text: content, isError: false }] },
    ];
  });
  const transcript = writeTranscript(box, session, [user('Go'), timed]);
  return { transcript, messages: [{ role: 'user', text: 'Go', toolUses: [], handle: 'first' }, ...messages] };
}

export async function resumed(box, options = {}) {
  const { transcript, messages } = longSession(box, options);
  const client = await fakeClient(box, { transcript, source: 'resume', ...options });
  const compact = (fields) => client.fire('session.compact', { trigger: 'auto', messages, ...fields }, () => SUMMARY);
  return Object.assign(client, {
    compact,
    prompt: () => client.classic('UserPromptSubmit', { prompt: 'Go on' }),
  });
}
