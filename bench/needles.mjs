// Scores cases by tokens cut against needed facts kept.
import { loadSource } from '../scripts/load-source.mjs';
import { lostNeedles } from './cases.mjs';
import { clientView, mean, middleOf, PEER_MAX_CHARS, percent, reducers } from './reducers.mjs';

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

/** Cases by the design's three kinds of result. An answer that the client would send whole must arrive unchanged. */
export function groupsOf(cases) {
  const answers = cases.filter((sample) => sample.class !== 'log');
  const fits = (sample) => clientView(sample) === sample.text;
  return {
    'Logs (target: 97% of needles at a median cut of 80%)': cases.filter((sample) => sample.class === 'log'),
    'Answers within the client’s limit (target: all whole)': answers
      .filter(fits)
      .map((each) => ({ ...each, verbatim: true })),
    'Larger answers (target: 85% of needles)': answers.filter((sample) => !fits(sample)),
  };
}

/** Gives a function that prints one table for a set of cases, and names each needle that Spillway lost. */
export async function comparer() {
  const { tokenCounter } = await loadSource('analytics/token-count.ts');
  const count = tokenCounter('o200k_base');
  const tokensIn = (text) => count(text).tokens;
  const { spillway, tail, tokenjuice } = await reducers();
  return async (title, cases) => {
    if (cases.length === 0) return;
    const ours = await scoresOf(cases, spillway, tokensIn);
    const small = cases.filter(({ server, text }) => !server && text.length <= PEER_MAX_CHARS);
    const subset = `the ${small.length} smallest`;
    const peers = small.length > 0 && {
      [`spillway, ${subset}`]: summaryOf(ours.filter(({ chars }) => chars <= PEER_MAX_CHARS)),
      [`tokenjuice, ${subset}`]: summaryOf(await scoresOf(small, tokenjuice, tokensIn)),
    };
    console.log(`${title} (${cases.length} cases, o200k_base tokens)`);
    console.table({
      spillway: summaryOf(ours),
      'Claude Code alone': summaryOf(await scoresOf(cases, clientView, tokensIn)),
      'a tail of the same size': summaryOf(await scoresOf(cases, tail, tokensIn)),
      ...peers,
    });
    for (const { id, lost } of ours)
      if (lost.length > 0) console.log(`Spillway lost, in ${id}: ${JSON.stringify(lost)}`);
  };
}
