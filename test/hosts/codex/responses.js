import { sendEvents } from '../support/model-server.js';

export function textOf(content) {
  return Array.isArray(content) ? content.map((part) => part.text ?? '').join('\n') : (content ?? '');
}

function itemFor({ tool, input, text }, id) {
  if (!tool) return { type: 'message', role: 'assistant', id, content: [{ type: 'output_text', text }] };
  if (typeof input === 'string') return { type: 'custom_tool_call', call_id: id, name: tool, input };
  return { type: 'function_call', call_id: id, name: tool, arguments: JSON.stringify(input) };
}

/** The OpenAI Responses format. A step whose `input` is a string is a script for code mode. */
export const responses = {
  offersTools: (_body, path) => path.endsWith('/responses'),

  resultsIn: ({ input }) =>
    input
      .filter(({ type }) => type?.endsWith('_call_output'))
      .map((item) => ({ id: item.call_id, text: textOf(item.output) })),

  send(response, step, { id }) {
    const usage = { input_tokens: 100, output_tokens: 10, total_tokens: 110 };
    sendEvents(response, [
      { type: 'response.created', response: { id } },
      { type: 'response.output_item.done', item: itemFor(step, id) },
      { type: 'response.completed', response: { id, usage } },
    ]);
  },
};
