export const START = Date.parse('2026-03-02T09:00:00Z');
export const MODEL = 'claude-opus-4-7';
/** Dollars per token for `MODEL`, and its tokens per o200k_base token. */
export const [READ, WRITE, OUTPUT, SCALE] = [0.5e-6, 10e-6, 25e-6, 1.62];

/** Writes a Claude Code transcript whose usage rows follow the prompt cache: each request reads the one before. */
export function sessionScript(session = 'session-a', model = MODEL, tier = '1h') {
  const rows = [];
  let [at, cached, requests] = [START, 0, 0];
  const add = (row) =>
    rows.push({ uuid: `${session}-${rows.length}`, sessionId: session, timestamp: new Date(at).toISOString(), ...row });
  const reply = (content, grow) => {
    at += 1000;
    const context = script.context + grow;
    const thought = script.thinking > 0 ? [{ type: 'thinking', thinking: '', signature: 'sealed' }] : [];
    const usage = {
      input_tokens: 0,
      output_tokens: 100 + script.thinking,
      cache_read_input_tokens: cached,
      cache_creation_input_tokens: context - cached,
      cache_creation: { [`ephemeral_${tier}_input_tokens`]: context - cached },
    };
    add({
      type: 'assistant',
      message: { id: `${session}-m${++requests}`, model, content: [...thought, content], usage },
    });
    cached = context;
    script.context = context + script.thinking;
    return script;
  };
  const script = {
    context: 20_000,
    /** The hidden thinking in each reply from now on, which later requests carry. */
    thinking: 0,
    attach(attachment) {
      add({ type: 'attachment', attachment });
      return script;
    },
    prompt(text) {
      add({ type: 'user', message: { content: text } });
      return script;
    },
    /** A request that ends in a call, then the call's result. The next request grows by `tokens`. */
    call(id, name, input, text, { isError = false, tokens = 0, takesMs = 0 } = {}) {
      reply({ type: 'tool_use', id, name, input }, 0);
      at += takesMs;
      if (takesMs > (tier === '1h' ? 3_600_000 : 300_000)) cached = 0;
      add({
        type: 'user',
        message: { content: [{ type: 'tool_result', tool_use_id: id, content: text, is_error: isError }] },
      });
      script.context += tokens;
      return script;
    },
    /** Requests that each end in a small call. */
    work(count, tokens = 0) {
      for (let done = 0; done < count; done++)
        script.call(`work-${requests}`, 'Bash', { command: 'true' }, 'ok', { tokens });
      return script;
    },
    say: (text = 'Done.') => reply({ type: 'text', text }, 0),
    /** A break that outlasts the cache. */
    pause(ms = 2 * 3_600_000) {
      cached = 0;
      return script.wait(ms).prompt('Go on');
    },
    /** Time passes, and the cache lasts. */
    wait(ms) {
      at += ms;
      return script;
    },
    compact() {
      add({ type: 'system', subtype: 'compact_boundary' });
      cached = 0;
      return script;
    },
    /** A compaction that writes the prompts and results again under new ids, each result as a stub with a new time. */
    sweep() {
      const copied = rows.filter(({ type }) => type === 'user');
      script.compact();
      for (const { message, timestamp } of copied) {
        const isPrompt = typeof message.content === 'string';
        const content = isPrompt ? message.content : [{ ...message.content[0], content: '[swept]' }];
        add({ type: 'user', message: { content }, ...(isPrompt && { timestamp }) });
      }
      return script;
    },
    text: () => `${rows.map((row) => JSON.stringify(row)).join('\n')}\n`,
  };
  return script;
}
