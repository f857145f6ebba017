// Writes src/memory/common-words.json: node scripts/common-words.mjs
// A tokenizer learns the commonest words first, so the order of its vocabulary stands in for word frequency,
// in prose, in code and in many languages.
import { writeFileSync } from 'node:fs';
import { getEncoding } from 'js-tiktoken';

const TOKENS = 30_000;

const encoding = getEncoding('o200k_base');
const words = Array.from({ length: TOKENS }, (_, rank) => encoding.decode([rank])).filter(
  (token) => /^ [\p{Script=Latin}\p{Script=Cyrillic}]{2,}$/u.test(token) && token === token.toLowerCase(),
);
const source =
  'The whole words among the first tokens of o200k_base (OpenAI tiktoken, MIT). See scripts/common-words.mjs.';
writeFileSync(
  new URL('../src/memory/common-words.json', import.meta.url),
  `${JSON.stringify({ source, words: `${words.join('')} ` }, null, 2)}\n`,
);
