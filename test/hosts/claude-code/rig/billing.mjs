// Prices requests as the Messages API's prompt cache would: prefixes, breakpoints, lifetimes and a clock that can jump.
import { createHash } from 'node:crypto';

const LIFETIME_MS = { '5m': 300_000, '1h': 3_600_000 };
const LOOKBACK_BLOCKS = 20;
export const DEFAULTS = {
  charsPerToken: 2.2, // tool calls and results
  proseCharsPerToken: 2.9, // tool schemas, the system prompt and text
  imageTokens: 1500,
  minCachedTokens: 1024,
  prices: { input: 1, write5m: 1.25, write1h: 2, read: 0.1, output: 5 }, // in input tokens
};

const sha = (text) => createHash('sha256').update(text).digest('base64');
const asBlocks = (content) => (typeof content === 'string' ? [{ type: 'text', text: content }] : (content ?? []));
const unmarked = (value) => JSON.stringify(value, (key, inner) => (key === 'cache_control' ? undefined : inner));

/** A content block's tokens. A thinking block's true size rides in its signature, as its text may be hidden. */
export function tokensOf(block, options, tools = []) {
  const sized = (text, per) => Math.ceil(text.length / per);
  switch (block.type) {
    case 'text':
      return sized(block.text, options.proseCharsPerToken);
    case 'thinking':
      return Number(block.signature.split('#')[1]) || sized(block.thinking, options.proseCharsPerToken);
    case 'image':
    case 'document':
      return options.imageTokens;
    case 'tool_use':
      return 20 + sized(JSON.stringify(block.input), options.charsPerToken);
    case 'tool_reference':
      return sized(unmarked(tools.find((tool) => tool.name === block.tool_name) ?? ''), options.proseCharsPerToken);
    case 'tool_result':
      return asBlocks(block.content).reduce(
        (sum, inner) =>
          sum + (inner.type === 'text' ? sized(inner.text, options.charsPerToken) : tokensOf(inner, options, tools)),
        20,
      );
    default:
      return sized(unmarked(block), options.proseCharsPerToken);
  }
}

/** The request as the cache sees it: one entry per block, each with the hash and size of the prefix that it ends. */
export function prefixesOf(body, options = DEFAULTS) {
  const prefixes = [];
  let hash = body.model;
  let tokens = 0;
  const add = (where, block, salt = '') => {
    hash = sha(hash + salt + unmarked(block));
    tokens += tokensOf(block, options, body.tools);
    const last = prefixes.at(-1);
    const isSameRun = last?.type === block.type && /^tool_(use|result)$/.test(block.type); // parallel calls are one step of the look-back
    prefixes.push({
      where,
      hash,
      tokens,
      type: block.type,
      step: (last?.step ?? 0) + (isSameRun ? 0 : 1),
      ttl: block.cache_control && (block.cache_control.ttl ?? '5m'),
    });
  };
  for (const tool of body.tools ?? []) if (!tool.defer_loading) add(`tools.${tool.name}`, tool);
  for (const [at, block] of asBlocks(body.system).entries())
    if (!block.text.startsWith('x-anthropic-billing-header')) add(`system.${at}`, block);
  const effort = body.messages.some((message) => message.output_config) ? 'per message' : body.output_config?.effort;
  const settings = JSON.stringify([body.thinking?.type, body.thinking?.budget_tokens, effort, body.tool_choice]);
  for (const [at, { role, content, ...rest }] of body.messages.entries())
    for (const [index, block] of asBlocks(content).entries())
      add(`messages.${at}.${index}`, block, settings + role + JSON.stringify(rest));
  if (body.cache_control) prefixes.at(-1).ttl = body.cache_control.ttl ?? '5m';
  return prefixes;
}

/** What the API would refuse in a request's breakpoints, or undefined. */
export function breakpointFault(body) {
  const lifetimes = prefixesOf(body)
    .map((prefix) => prefix.ttl)
    .filter(Boolean);
  if (lifetimes.length > 4)
    return `A maximum of 4 blocks with cache_control may be provided. Found ${lifetimes.length}.`;
  return /5m.*1h/.test(lifetimes.join())
    ? "a ttl='1h' cache_control block must not come after a ttl='5m' cache_control block"
    : undefined;
}

export function createBilling(overrides = {}) {
  const options = { ...DEFAULTS, ...overrides, prices: { ...DEFAULTS.prices, ...overrides.prices } };
  const entries = new Map();

  /** Reads and writes the cache for one request made at `now`. */
  function charge(body, outputTokens, now) {
    const prefixes = prefixesOf(body, options);
    const isLive = ({ hash }) => entries.get(hash)?.expiresAt > now;
    const marks = prefixes.flatMap((prefix, at) =>
      prefix.ttl && prefix.tokens >= options.minCachedTokens ? [at] : [],
    );
    const hit = prefixes.findLastIndex(
      (prefix, at) =>
        isLive(prefix) && marks.some((mark) => mark >= at && prefixes[mark].step - prefix.step < LOOKBACK_BLOCKS),
    );
    const read = prefixes[hit]?.tokens ?? 0;
    const written = { '5m': 0, '1h': 0 };
    let covered = read;
    for (const at of new Set([hit, ...marks].filter((index) => index >= 0).sort((a, b) => a - b))) {
      const prefix = prefixes[at];
      const ttl = isLive(prefix) ? entries.get(prefix.hash).ttl : prefix.ttl; // a read renews an entry, and never lengthens it
      entries.set(prefix.hash, { ttl, expiresAt: now + LIFETIME_MS[ttl] });
      if (at <= hit) continue;
      written[ttl] += prefix.tokens - covered;
      covered = prefix.tokens;
    }
    const input = (prefixes.at(-1)?.tokens ?? 0) - covered;
    const { prices } = options;
    const cost =
      input * prices.input +
      written['5m'] * prices.write5m +
      written['1h'] * prices.write1h +
      read * prices.read +
      outputTokens * prices.output;
    return {
      cost: Math.round(cost),
      hitAt: prefixes[hit]?.where ?? null,
      marks: marks.map((at) => `${prefixes[at].where}:${prefixes[at].ttl}`),
      usage: {
        input_tokens: input,
        cache_read_input_tokens: read,
        cache_creation_input_tokens: written['5m'] + written['1h'],
        output_tokens: outputTokens,
        cache_creation: { ephemeral_5m_input_tokens: written['5m'], ephemeral_1h_input_tokens: written['1h'] },
      },
    };
  }
  return { options, charge };
}

/** Sums the priced requests, in all and by lane. */
export function billOf(requests) {
  const empty = () => ({ requests: 0, input: 0, write5m: 0, write1h: 0, read: 0, output: 0, cost: 0 });
  const bill = { ...empty(), lanes: {} };
  for (const { lane, billed } of requests.filter((request) => request.billed)) {
    const { usage, cost } = billed;
    const row = {
      requests: 1,
      input: usage.input_tokens,
      read: usage.cache_read_input_tokens,
      output: usage.output_tokens,
      cost,
      write5m: usage.cache_creation.ephemeral_5m_input_tokens,
      write1h: usage.cache_creation.ephemeral_1h_input_tokens,
    };
    bill.lanes[lane] ??= empty();
    for (const total of [bill, bill.lanes[lane]]) for (const key in row) total[key] += row[key];
  }
  return bill;
}
