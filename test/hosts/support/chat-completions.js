import { sendEvents } from './model-server.js';

export function textOf(content) {
  return Array.isArray(content) ? content.map((part) => part.text ?? '').join('\n') : (content ?? '');
}

/**
 * The OpenAI chat completions format, as OpenRouter speaks it for a model named `maker/model`. A step may have
 * `thinking`, and `promptTokens` as the size of the context.
 */
export const chatCompletions = {
  offersTools: (body) => body.tools?.length > 0,

  resultsIn: ({ messages }) =>
    messages
      .filter(({ role }) => role === 'tool')
      .map((message) => ({ id: message.tool_call_id, text: textOf(message.content) })),

  send(response, { tool, input, text, thinking, promptTokens = 100 }, { id, body }) {
    const call = { index: 0, id, type: 'function', function: { name: tool, arguments: JSON.stringify(input) } };
    const delta = { role: 'assistant', ...(tool ? { tool_calls: [call] } : { content: text }) };
    const chunk = (choice, usage) => ({ id, object: 'chat.completion.chunk', model: 'm', choices: [choice], usage });
    const usage = { prompt_tokens: promptTokens, completion_tokens: 10, total_tokens: promptTokens + 10 };
    const signed = { type: 'reasoning.text', text: thinking, signature: 'signed', format: 'anthropic-claude-v1' };
    const thought = body.model.includes('/') ? { reasoning_details: [signed] } : { reasoning_content: thinking };
    sendEvents(response, [
      ...(thinking ? [chunk({ index: 0, delta: thought, finish_reason: null })] : []),
      chunk({ index: 0, delta, finish_reason: null }),
      chunk({ index: 0, delta: {}, finish_reason: tool ? 'tool_calls' : 'stop' }, usage),
      '[DONE]',
    ]);
  },
};
