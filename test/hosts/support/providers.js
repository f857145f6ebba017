import { createHash } from 'node:crypto';
import { responses } from '../codex/responses.js';
import { chatCompletions, textOf } from './chat-completions.js';

// Stand-ins for the providers on whose routes we sweep. Each refuses what its maker's documents say that it refuses.

function stream(response, events) {
  response.writeHead(200, { 'content-type': 'text/event-stream' });
  response.end(events.map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`).join(''));
}

const blocksOf = ({ content }) => (Array.isArray(content) ? content : []);

/** Thinking is signed together with the calls and results before it. */
function signatureAfter(messages) {
  const traffic = messages.flatMap(blocksOf).filter(({ type }) => type.startsWith('tool_'));
  const texts = traffic.map(({ input, content }) => input ?? textOf(content));
  return createHash('sha1').update(JSON.stringify(texts)).digest('hex');
}

const anthropic = {
  resultsIn: ({ messages }) =>
    messages
      .flatMap(blocksOf)
      .filter(({ type }) => type === 'tool_result')
      .map((block) => ({ id: block.tool_use_id, text: textOf(block.content) })),

  objection({ messages }) {
    const isStale = (message, at) =>
      blocksOf(message).some(({ signature }) => signature && signature !== signatureAfter(messages.slice(0, at)));
    if (messages.some(isStale)) return 'thinking follows edited history';
    const reply = blocksOf(messages.findLast(({ role }) => role === 'assistant') ?? {});
    const isOpen = reply.some(({ type }) => type === 'tool_use');
    return isOpen && reply[0].type !== 'thinking' ? 'the open reply must start with its thinking' : undefined;
  },

  send(response, { tool, input, text, thinking = 'Hm.', promptTokens = 100 }, { id, body }) {
    const thought = [
      { type: 'thinking', thinking: '', signature: '' },
      { type: 'thinking_delta', thinking },
      { type: 'signature_delta', signature: signatureAfter(body.messages) },
    ];
    const call = [
      { type: 'tool_use', id, name: tool, input: {} },
      { type: 'input_json_delta', partial_json: JSON.stringify(input) },
    ];
    const words = [
      { type: 'text', text: '' },
      { type: 'text_delta', text },
    ];
    const usage = { input_tokens: 1, cache_creation_input_tokens: promptTokens, output_tokens: 10 };
    stream(response, [
      {
        type: 'message_start',
        message: { id, type: 'message', role: 'assistant', model: body.model, content: [], usage },
      },
      ...[thought, tool ? call : words].flatMap(([content_block, ...deltas], index) => [
        { type: 'content_block_start', index, content_block },
        ...deltas.map((delta) => ({ type: 'content_block_delta', index, delta })),
        { type: 'content_block_stop', index },
      ]),
      { type: 'message_delta', delta: { stop_reason: tool ? 'tool_use' : 'end_turn' }, usage },
      { type: 'message_stop' },
    ]);
  },
};

const openai = {
  resultsIn: responses.resultsIn,

  objection({ input }) {
    const isOrphan = ({ type, role }, at) =>
      (type === 'function_call' || role === 'assistant') && input[at - 1].type !== 'reasoning';
    return input.some(isOrphan) ? 'an item was provided without its required reasoning item' : undefined;
  },

  send(response, { tool, input, text, thinking = 'Hm.', promptTokens = 100 }, { id, body }) {
    const thought = { type: 'reasoning', id: `rs_${id}`, summary: [], encrypted_content: thinking };
    const content = [{ type: 'output_text', text, annotations: [] }];
    const item = tool
      ? { type: 'function_call', id: `fc_${id}`, call_id: id, name: tool, arguments: JSON.stringify(input) }
      : { type: 'message', id: `msg_${id}`, role: 'assistant', phase: 'final_answer', content };
    const delta = {
      type: 'response.output_text.delta',
      output_index: 1,
      item_id: item.id,
      content_index: 0,
      delta: text,
    };
    const usage = { input_tokens: promptTokens, output_tokens: 10, total_tokens: promptTokens + 10 };
    stream(response, [
      { type: 'response.created', response: { id, created_at: 1, model: body.model } },
      ...[thought, item].flatMap((each, output_index) => [
        { type: 'response.output_item.added', output_index, item: each },
        ...(each.type === 'message' ? [delta] : []),
        { type: 'response.output_item.done', output_index, item: { ...each, status: 'completed' } },
      ]),
      { type: 'response.completed', response: { id, status: 'completed', usage } },
    ]);
  },
};

function formatOf(body) {
  if (body.input) return openai;
  return body.model.startsWith('claude-') ? anthropic : chatCompletions;
}

/** Anthropic's Messages, OpenAI's Responses or chat completions, as each request asks. */
export const providers = {
  offersTools: chatCompletions.offersTools,
  resultsIn: (body) => formatOf(body).resultsIn(body),

  send(response, step, request) {
    const format = formatOf(request.body);
    const message = format.objection?.(request.body);
    if (!message) return format.send(response, step, request);
    const error = { type: 'invalid_request_error', message };
    response.writeHead(400, { 'content-type': 'application/json' }).end(JSON.stringify({ type: 'error', error }));
  },
};
