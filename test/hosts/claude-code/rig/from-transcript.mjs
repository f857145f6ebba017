#!/usr/bin/env node
// Turns the main thread of a Claude Code transcript into a scenario that replays it. See README.md.
import { readFileSync, writeFileSync } from 'node:fs';
import { parseArgs } from 'node:util';
import { DEFAULTS, tokensOf } from './billing.mjs';
import { textOf } from './mock-api.mjs';

const BARE_PREFIX_TOKENS = 18_200; // the rig's first request, in an empty project
const {
  values: options,
  positionals: [transcript, target],
} = parseArgs({ allowPositionals: true, options: { requests: { type: 'string' } } });
if (!target) {
  console.error('usage: node from-transcript.mjs session.jsonl scenario.json [--requests N]');
  process.exit(2);
}
const parsed = (line) => {
  try {
    return [JSON.parse(line)];
  } catch {
    return [];
  }
};
const rows = readFileSync(transcript, 'utf8')
  .split('\n')
  .flatMap(parsed)
  .filter((row) => !row.isSidechain);
const blocksOf = ({ message: { content } }) =>
  typeof content === 'string' ? [{ type: 'text', text: content }] : content;
const contextOf = (usage) => usage.input_tokens + usage.cache_read_input_tokens + usage.cache_creation_input_tokens;
const inert = (text) => text.replace(/(^|\s)@/g, '$1(at)').replace(/^[/!]/, '. $&'); // no file mention, no command

// One entry per request: what the user said before it, when it started, and its reply.
const requests = new Map();
const results = new Map();
let pending = { said: [] };
let summary;
for (const row of rows) {
  if (row.isCompactSummary) [summary, pending.isAfterCompaction] = [textOf(row.message.content), true];
  else if (row.type === 'user') {
    pending.at = Date.parse(row.timestamp);
    for (const block of blocksOf(row)) {
      if (block.type === 'text') pending.said.push(block.text);
      if (block.type === 'tool_result')
        results.set(block.tool_use_id, {
          text: textOf(block.content) || '(empty)',
          isError: block.is_error === true,
          record: row.toolUseResult,
        });
    }
  } else if (row.type === 'assistant' && row.message.model !== '<synthetic>') {
    if (!requests.has(row.message.id)) {
      requests.set(row.message.id, { at: Date.parse(row.timestamp), ...pending, blocks: new Map() });
      pending = { said: [] };
    }
    const request = requests.get(row.message.id);
    request.usage = row.message.usage;
    for (const block of blocksOf(row)) request.blocks.set(JSON.stringify(block), block);
  }
}

const played = [...requests.values()].slice(0, Number(options.requests ?? Infinity));
const scenario = { prompt: [], steps: [], recorded: {} };
const bill = { requests: played.length, input: 0, write5m: 0, write1h: 0, read: 0, output: 0 };
let isCompactionDue = false;
played.forEach(({ at, said, usage, blocks, isAfterCompaction }, index) => {
  const previous = scenario.steps.at(-1);
  const seconds = index ? Math.max(0, (at - played[index - 1].at) / 1000) : 0;
  isCompactionDue ||= isAfterCompaction;
  if (previous?.calls && isCompactionDue) scenario.steps.push({ text: '.' }); // end the turn, as /compact needs
  if (scenario.steps.at(-1)?.calls) {
    previous.seconds = seconds;
    if (said.length) scenario.recorded[previous.calls.at(-1).id].text += `\n\n${said.join('\n')}`;
  } else {
    scenario.prompt.push(
      ...(seconds ? [{ gapSeconds: seconds }] : []),
      ...(isCompactionDue && index ? ['/compact'] : []),
      inert(said.join('\n').trim() || 'Go on.'),
    );
    isCompactionDue = false;
  }

  const all = [...blocks.values()];
  const calls = all
    .filter((block) => block.type === 'tool_use')
    .map(({ id, name, input }) => ({ id, tool: name, input }));
  const text = textOf(all.filter((block) => block.type === 'text')).trim() || (calls.length ? undefined : '.');
  const visible = all
    .filter((block) => block.type === 'text' || block.type === 'tool_use')
    .reduce((sum, block) => sum + tokensOf(block, DEFAULTS), 0);
  const thinkingTokens = all.some((block) => block.type === 'thinking')
    ? Math.max(20, usage.output_tokens - visible)
    : undefined;
  scenario.steps.push({ text, thinkingTokens, calls: calls.length ? calls : undefined });
  for (const { id, tool } of calls) {
    const { text: seen = '(interrupted)', isError = false, record } = results.get(id) ?? {};
    const isWholeRead = tool === 'Read' && record?.type === 'text' && record.file?.content;
    const result =
      tool === 'Bash'
        ? { stdout: seen, stderr: '', interrupted: false }
        : isWholeRead && { type: 'text', file: record.file };
    scenario.recorded[id] = { text: seen, isError, result: (!isError && result) || undefined };
  }

  const write1h = usage.cache_creation?.ephemeral_1h_input_tokens ?? 0;
  const row = {
    input: usage.input_tokens,
    write1h,
    write5m: usage.cache_creation_input_tokens - write1h,
    read: usage.cache_read_input_tokens,
    output: usage.output_tokens,
  };
  for (const key in row) bill[key] += row[key];
});
bill.cost = Math.round(Object.entries(DEFAULTS.prices).reduce((sum, [key, price]) => sum + bill[key] * price, 0));

// The recording's own memory files, skills and servers are not in a transcript: filler of their size stands in for them.
const filler = 'Filler line.\n'.repeat(
  (Math.max(
    0,
    contextOf(played[0].usage) - BARE_PREFIX_TOKENS - scenario.prompt[0].length / DEFAULTS.proseCharsPerToken,
  ) *
    DEFAULTS.proseCharsPerToken) /
    13,
);
writeFileSync(
  target,
  JSON.stringify({
    ...scenario,
    recordedBill: bill,
    summary: summary ?? 'Summary line.\n'.repeat(1200),
    files: { 'CLAUDE.md': filler },
    billing: {},
    virtualClock: true,
    strictThinking: true,
    keepBodies: false,
    timeoutMs: 1_800_000,
    settings: { promptCacheTtl: bill.write1h > bill.write5m ? '1h' : '5m' },
  }).replaceAll('{{', '{\\u007b'),
);
console.log(JSON.stringify(bill));
