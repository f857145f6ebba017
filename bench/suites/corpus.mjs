// Tokens cut against needed facts kept, on the path that `spillway reduce` takes, frame included.
import { reduceExecution } from 'tokenjuice';
import { loadSource } from '../../scripts/load-source.mjs';
import { casesIn, lostNeedles } from '../cases.mjs';
import { scratchFolder } from '../measure.mjs';

const SETS = {
  corpus: 'the corpus',
  collected: 'further real outputs, used in writing the rules',
  unseen: 'outputs generated after the rules were written',
};

/** tokenjuice takes many minutes over the largest cases, so it gets them only if this variable says so. */
const PEER_MAX_CHARS = Number(process.env.SPILLWAY_BENCH_PEER_CHARS ?? 33_000);

const mean = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;
const percent = (share) => `${(100 * share).toFixed(1)}%`;

function middleOf(values) {
  const sorted = values.toSorted((a, b) => a - b);
  return mean([sorted[Math.floor((sorted.length - 1) / 2)], sorted[Math.floor(sorted.length / 2)]]);
}

async function reducers() {
  const { openRuntime, spillOutsideHost } = await loadSource('config/runtime.ts', 'cli/outside-host.ts');
  const cwd = scratchFolder();
  const runtime = openRuntime(cwd, { HOME: cwd });
  return {
    spillway({ command, exitCode, text }) {
      const result = { tool: 'shell', toolName: 'reduce', subject: command, text, exitCode };
      return spillOutsideHost(result, runtime, console.error)?.shown ?? text;
    },
    tokenjuice: async ({ command, exitCode, text }) =>
      (await reduceExecution({ toolName: 'exec', command, exitCode, combinedText: text }, { cwd })).inlineText,
    headPlusTail: ({ text }) => (text.length > 12_000 ? `${text.slice(0, 1600)}\n${text.slice(-600)}` : text),
  };
}

function summaryOf(scores) {
  const total = (field) => scores.reduce((sum, score) => sum + score[field], 0);
  const needled = scores.filter(({ needles }) => needles > 0);
  const verbatim = scores.filter(({ verbatim }) => verbatim);
  return {
    'cut, median': percent(middleOf(scores.map(({ before, after }) => 1 - after / before))),
    'cut, total': percent(1 - total('after') / total('before')),
    'needles kept': `${percent(total('kept') / total('needles'))} (${total('kept')} of ${total('needles')})`,
    'cases with all': percent(mean(needled.map(({ kept, needles }) => Number(kept === needles)))),
    'verbatim kept': `${verbatim.filter(({ unchanged }) => unchanged).length} of ${verbatim.length}`,
  };
}

async function scoresOf(cases, reduce, tokensIn) {
  const scores = [];
  for (const sample of cases) {
    const { id, text, verbatim, needles } = sample;
    const shown = await reduce(sample);
    const lost = lostNeedles(sample, shown);
    const sizes = { chars: text.length, before: tokensIn(text), after: tokensIn(shown) };
    scores.push({
      id,
      lost,
      ...sizes,
      needles: needles.length,
      kept: needles.length - lost.length,
      verbatim,
      unchanged: shown === text,
    });
  }
  return scores;
}

export async function run() {
  const { tokenCounter } = await loadSource('analytics/token-count.ts');
  const count = tokenCounter('o200k_base');
  const tokensIn = (text) => count(text).tokens;
  const { spillway, tokenjuice, headPlusTail } = await reducers();
  for (const [folder, about] of Object.entries(SETS)) {
    const cases = casesIn(folder);
    if (cases.length === 0) continue;
    const ours = await scoresOf(cases, spillway, tokensIn);
    const small = cases.filter(({ text }) => text.length <= PEER_MAX_CHARS);
    const subset = `the ${small.length} smallest`;
    console.log(`bench/${folder}: ${about} (${cases.length} cases, o200k_base tokens)`);
    console.table({
      spillway: summaryOf(ours),
      'head plus tail': summaryOf(await scoresOf(cases, headPlusTail, tokensIn)),
      [`spillway, ${subset}`]: summaryOf(ours.filter(({ chars }) => chars <= PEER_MAX_CHARS)),
      [`tokenjuice, ${subset}`]: summaryOf(await scoresOf(small, tokenjuice, tokensIn)),
    });
    for (const { id, lost } of ours)
      if (lost.length > 0) console.log(`Spillway lost, in ${id}: ${JSON.stringify(lost)}`);
  }
}
