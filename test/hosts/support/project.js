import { textOf } from './chat-completions.js';

const numbered = (count, line) => Array.from({ length: count }, (_, at) => line(at + 1)).join('\n');

export const FAILURE = 'Error: ledger total is off by 3 cents';

/** A project for a scripted model to work in. `sh build.sh LINES STATUS` prints about 50 characters a line. */
export const PROJECT = {
  'build.sh': [
    'seq -f "step %g compiled module and wrote its object file" "$1"',
    `[ "$2" = 0 ] && echo "Build finished" || echo "${FAILURE}"`,
    'exit "$2"',
  ].join('\n'),
  'app.log': numbered(900, (n) => `2026-01-05T10:00:00Z INFO request ${n} served`),
  'big.js': numbered(900, (n) => `export const value${n} = ${n};`),
};

export const PAGE = numbered(2500, (n) => `Paragraph ${n} of the handbook.`);

export const FRAME = /^\[spillway \w{8}: /;

/** In a step, stands for the file that the latest preview names. */
export const LAST_ARTIFACT = String.raw`<<More: read (\S+\.json)>>`;

/** All that a chat completions request says to the model, tool results aside. */
export function wordsIn({ body }) {
  return body.messages
    .filter(({ role }) => role !== 'tool')
    .map(({ content }) => textOf(content))
    .join('\n');
}
