// What each purpose of a preview is worth: the needles that are lost, and the change in size, when it is left out.
import { loadSource } from '../../scripts/load-source.mjs';
import { casesIn, GENERATED_SETS, lostNeedles, outsideCases } from '../cases.mjs';
import { ciLogsIn, lostMarkedLines } from '../ci-logs.mjs';
import { scratchFolder } from '../measure.mjs';
import { asResult, mean, percent } from '../reducers.mjs';

const CAN = { rewrite: 'none', replace: true, maxContextChars: 10_000, cliCommand: 'spillway' };

export async function run() {
  const sources = ['config/runtime.ts', 'pipeline/spill/shorten.ts', 'reduce/plan.ts'];
  const { openRuntime, shorten, PURPOSES } = await loadSource(...sources);
  const cwd = scratchFolder();
  // Few of the answers are over the default limit, so a lower one has more of them outlined.
  const runtime = openRuntime(cwd, { HOME: cwd, SPILLWAY_MAX_INLINE_CHARS: '12000' });
  const outside = ['SPILLWAY_BENCH_REAL_OUTPUTS', 'SPILLWAY_BENCH_MCP_OUTPUTS'].flatMap(outsideCases);
  const cases = [...Object.keys(GENERATED_SETS).flatMap(casesIn), ...outside];
  const folder = process.env.SPILLWAY_BENCH_CI_LOGS;
  const logs = folder
    ? Object.values(ciLogsIn(folder)).flatMap((set) => set.filter(({ needles }) => needles.length > 0))
    : [];

  const score = (sample, lostIn, earlier) => {
    const preview = shorten(asResult(sample), CAN, runtime, 'k3v9x2ab');
    const shown = preview?.shown ?? sample.text;
    return { sample, lostIn, chars: shown.length, lost: lostIn(sample, shown).length, isWhole: !preview, earlier };
  };
  const usual = [...cases.map((each) => score(each, lostNeedles)), ...logs.map((each) => score(each, lostMarkedLines))];
  const rows = {};
  // The selector takes only the purposes in this list.
  for (const [at, purpose] of [...PURPOSES].entries()) {
    PURPOSES.splice(at, 1);
    const scores = usual.flatMap((each) => (each.isWhole ? [] : score(each.sample, each.lostIn, each)));
    PURPOSES.splice(at, 0, purpose);
    const sum = (list, amountOf) => list.reduce((total, each) => total + amountOf(each), 0);
    const more = ({ lost, earlier }) => lost - earlier.lost;
    const ofLogs = scores.filter(({ lostIn }) => lostIn === lostMarkedLines);
    rows[purpose] = {
      'needles lost': sum(scores, more) - sum(ofLogs, more),
      'marked CI lines lost, mean': percent(
        sum(ofLogs, (each) => more(each) / each.sample.needles.length) / logs.length || 0,
      ),
      'size, mean': percent(mean(scores.map(({ chars, earlier }) => chars / earlier.chars))),
    };
  }
  console.log(`${cases.length} cases and ${logs.length} CI logs, with each purpose left out in turn`);
  console.table(rows);
}
