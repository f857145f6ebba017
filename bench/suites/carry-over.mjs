import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { getEncoding } from 'js-tiktoken';
import { loadSource } from '../../scripts/load-source.mjs';

/** The host's cap on what a hook adds, and smaller ones, under which the wording has to choose. */
const CAPS = [10_000, 5000, 2500];

const { beforeSummary, situationOf, takeRestoration, openRuntime, reader } = await loadSource(
  'compression/checkpoint/before-summary.ts',
  'compression/checkpoint/situation.ts',
  'compression/checkpoint/session-state.ts',
  'config/runtime.ts',
  'hosts/claude-code/transcript.ts',
);

/** What comes back if a session is compacted after its first rows, under each cap. */
function restoredAt(rows) {
  const cwd = mkdtempSync(join(tmpdir(), 'spillway-bench-'));
  const runtime = { ...openRuntime(cwd, { HOME: cwd, SPILLWAY_HOME: join(cwd, 'store') }), reader };
  const origin = { host: reader.host, session: 'bench-session', cwd, transcript: join(cwd, 'session.jsonl') };
  writeFileSync(origin.transcript, `${rows.join('\n')}\n`);
  const situation = situationOf(runtime, origin);
  const texts = CAPS.map((maxContextChars) => {
    beforeSummary(situation, 'auto', { maxContextChars, cliCommand: 'spillway' });
    return takeRestoration(runtime.home, origin.session);
  });
  rmSync(cwd, { recursive: true });
  return texts;
}

/**
 * SPILLWAY_BENCH_TRANSCRIPTS names a folder that holds `projects/`. SPILLWAY_BENCH_LABELS names a JSON list of
 * `{file, points: [{rows, standing: [quote], withdrawn: [{instruction, withdrawal}]}]}`, with `file` under `projects/`.
 */
export function run() {
  const { SPILLWAY_BENCH_TRANSCRIPTS: folder, SPILLWAY_BENCH_LABELS: labels } = process.env;
  if (!folder || !labels) return console.log('Skipped: set SPILLWAY_BENCH_TRANSCRIPTS and SPILLWAY_BENCH_LABELS.');
  const points = JSON.parse(readFileSync(labels, 'utf8')).flatMap(({ file, points }) => {
    const rows = readFileSync(join(folder, 'projects', file), 'utf8').split('\n');
    return points.map((point) => ({ ...point, texts: restoredAt(rows.slice(0, point.rows)) }));
  });
  const encoding = getEncoding('o200k_base');
  for (const [at, cap] of CAPS.entries()) {
    const standing = points.flatMap(({ standing, texts }) => standing.map((quote) => texts[at].includes(quote)));
    const revived = points.flatMap(({ withdrawn, texts }) =>
      withdrawn.map(
        ({ instruction, withdrawal }) => texts[at].includes(instruction) && !texts[at].includes(withdrawal),
      ),
    );
    const tokens = points.map(({ texts }) => encoding.encode(texts[at], 'all').length).sort((a, b) => a - b);
    const count = (flags) => `${flags.filter(Boolean).length} of ${flags.length}`;
    console.log(
      `cap ${cap}, ${points.length} points: ${count(standing)} standing instructions back; ${count(revived)} withdrawn ones back alone; ` +
        `tokens: median ${tokens[tokens.length >> 1]}, most ${tokens.at(-1)}`,
    );
  }
}
