// Tokens cut against needed facts kept, on the path that `spillway reduce` takes, frame included.
import { getEncoding } from 'js-tiktoken';
import { reduceExecution } from 'tokenjuice';
import { casesIn, lostNeedles } from '../cases.mjs';
import { loadSource } from '../load-source.mjs';
import { scratchFolder } from '../measure.mjs';

const SETS = {
  corpus: 'the corpus',
  collected: 'further real outputs, used in writing the rules',
  unseen: 'outputs generated after the rules were written',
};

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
    'head plus tail': ({ text }) => (text.length > 12_000 ? `${text.slice(0, 1600)}\n${text.slice(-600)}` : text),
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

export async function run() {
  const encoding = getEncoding('o200k_base');
  const tokensIn = (text) => encoding.encode(text, [], []).length;
  const contenders = Object.entries(await reducers());
  for (const [folder, about] of Object.entries(SETS)) {
    const cases = casesIn(folder).map((sample) => ({ ...sample, before: tokensIn(sample.text) }));
    if (cases.length === 0) continue;
    const rows = {};
    const losses = [];
    for (const [name, reduce] of contenders) {
      const scores = [];
      for (const sample of cases) {
        const shown = await reduce(sample);
        const lost = lostNeedles(sample, shown);
        const { before, verbatim, needles } = sample;
        const kept = needles.length - lost.length;
        scores.push({
          before,
          after: tokensIn(shown),
          needles: needles.length,
          kept,
          verbatim,
          unchanged: shown === sample.text,
        });
        if (name === 'spillway' && lost.length > 0) losses.push(`  ${sample.id}: ${JSON.stringify(lost)}`);
      }
      rows[name] = summaryOf(scores);
    }
    console.log(`bench/${folder}: ${about} (${cases.length} cases, o200k_base tokens)`);
    console.table(rows);
    if (losses.length > 0) console.log(`Needles that Spillway lost:\n${losses.join('\n')}`);
  }
}
