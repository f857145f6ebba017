import { recordInLedger } from '../../../src/store/ledger.ts';
import { call, HOUR, MINUTE, NOON, reply, result, writeTranscript } from '../usage/transcripts.js';

const PROJECTS = ['shop', 'billing-api', 'docs-site'];
const CALLS = [
  ['Read', { file_path: '/home/dev/shop/src/cart.ts' }, 330],
  ['Read', { file_path: '/home/dev/shop/src/checkout.ts' }, 240],
  ['Bash', { command: 'npm test' }, 170],
  ['Bash', { command: 'git diff main' }, 210],
  ['Bash', { command: 'rg -n total src' }, 90],
  ['Grep', { pattern: 'roundCents' }, 50],
  ['Edit', { file_path: '/home/dev/shop/src/cart.ts' }, 8],
];
const LEDGER = [
  { op: 'spill', rule: 'vitest', baseline: 7400, returned: 520 },
  { op: 'spill', rule: 'search-hits', baseline: 4100, returned: 900 },
  { op: 'spill', rule: 'npm-install', baseline: 1900, returned: 130 },
  { op: 'memory', baseline: 0, returned: 380 },
];

function sessionRows(name, start, length, random) {
  const rows = [];
  const appetite = 0.2 + 3 * random() ** 2;
  let [at, cached, context] = [start, 0, 24_000];
  for (let step = 0; step < length; step++) {
    const [tool, input, most] = CALLS[Math.floor(random() * CALLS.length)];
    const [id, lines, output] = [`${name}-${step}`, Math.ceil(random() * most * appetite), Math.ceil(random() * 900)];
    const counts = { output, read: cached, write1h: context - cached };
    rows.push(reply(id, { at, model: 'claude-opus-4-6', content: [call(id, tool, input)], ...counts }));
    rows.push(result(id, 'const total = sum(cart)\n'.repeat(lines)));
    const takesBreak = random() < 0.012;
    at += takesBreak ? 1.5 * HOUR : MINUTE;
    [cached, context] = [takesBreak ? 0 : context, context + output + lines * 8 + 150];
    if (context > 180_000) [cached, context] = [18_000, 36_000];
  }
  return rows;
}

/** Made-up working days, the same every time. */
export function writeSampleMonth(box, days = 24) {
  let seed = 11;
  const random = () => {
    seed = (seed * 48_271) % 2_147_483_647;
    return seed / 2_147_483_647;
  };
  for (let day = 0; day < days; day++) {
    if (day % 7 === 4 || day % 7 === 5) continue;
    const [session, start] = [Math.floor((1 + random() * 15) * 2 ** 28).toString(16), NOON + (day * 24 - 4) * HOUR];
    const rows = sessionRows(session, start, Math.ceil(30 + random() ** 2 * 230), random);
    writeTranscript(box, rows, `${PROJECTS[day % PROJECTS.length]}/${session}`);
    const fetchBacks = day % 6 === 0 ? [{ op: 'fetch-back', rule: 'search-hits', baseline: 0, returned: 1500 }] : [];
    for (const entry of [...LEDGER, ...fetchBacks]) {
      recordInLedger({ ...box.runtime(), now: () => start }, { host: 'claude-code', session }, entry);
    }
  }
}
