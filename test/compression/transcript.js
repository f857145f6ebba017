import { join } from 'node:path';

let serial = 0;

const row = (type, message, extra) => ({
  type,
  uuid: `row-${serial++}`,
  message: { role: type, ...message },
  ...extra,
});

/** Rows in the shape that Claude Code writes. */
export const user = (content, extra) => row('user', { content }, extra);
export const reply = (content, id = `msg-${serial++}`) =>
  row('assistant', { id, content: typeof content === 'string' ? [{ type: 'text', text: content }] : content });

export function tool(name, input, content = 'ok', isError = false) {
  const id = `call-${serial++}`;
  return [
    reply([{ type: 'tool_use', id, name, input }]),
    user([{ type: 'tool_result', tool_use_id: id, content, is_error: isError }]),
  ];
}

export const BOUNDARY = { type: 'system', subtype: 'compact_boundary' };

/** A call and its result as a sweep writes them again. */
export function sweptAgain([call, result]) {
  const stub = { ...result.message.content[0], content: '[spillway abcd1234: swept]' };
  return [row('assistant', { ...call.message, id: `msg-${serial++}`, model: '<synthetic>' }), user([stub])];
}

export function writeTranscript(box, id, rows, cwd = box.project) {
  const lines = rows.flat(2).map((one) => (typeof one === 'string' ? one : JSON.stringify({ cwd, ...one })));
  return box.write(join(box.env.CLAUDE_CONFIG_DIR, 'projects', 'folder', `${id}.jsonl`), `${lines.join('\n')}\n`);
}

/** Reading that adds about 370 tokens a file and nothing to remember. */
export const browsing = (files) =>
  Array.from({ length: files }, (_, at) => [
    reply(`Let me look at module ${at}.`),
    tool('Read', { file_path: `/shop/src/module${at}.ts` }, 'export const total = price * quantity;\n'.repeat(43)),
  ]).flat();

/** About 15,000 tokens, with one of everything that a summary should keep. */
export const workSession = () => [
  user('Add refunds to the checkout API. Never change the public Order type.'),
  browsing(20),
  reply('I decided to store refunds in their own table, as one order can have several.'),
  tool('Edit', { file_path: '/shop/src/refund.ts' }),
  tool('Bash', { command: 'cd /shop && npm test' }, 'Exit code 1\nAssertionError: expected 10799 to be 10800', true),
  tool('Edit', { file_path: '/shop/src/money.ts' }),
  tool('Bash', { command: 'npm test 2>&1 | tail' }, '12 passed'),
  tool('Bash', { command: 'git commit -am x' }, '[refunds 1a2b3c4] Round half cents up\n 2 files changed'),
  reply('Refunds work for whole orders. Shall I add partial refunds too?'),
  user('yes'),
  tool('TodoWrite', {
    todos: [
      { content: 'Whole refunds', status: 'completed' },
      { content: 'Document the refund webhook', status: 'pending' },
    ],
  }),
  browsing(20),
  reply('Partial refunds are in place.'),
];
