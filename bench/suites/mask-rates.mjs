import { readdirSync, readFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { loadSource } from '../../scripts/load-source.mjs';
import { scratchHome } from '../scratch-home.mjs';

const MAX_FILE_CHARS = 300_000;
const MAX_LINE_CHARS = 170;

function textFiles(folder) {
  return readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name))
    .filter((path) => !relative(folder, path).split(/[\\/]/).includes('.git'))
    .map((path) => readFileSync(path, 'utf8'))
    .filter((text) => text.length <= MAX_FILE_CHARS && !text.includes('\0'));
}

/** Prints each distinct line that masking changes, for a reader to judge. */
function listMasked(folder, mask) {
  const changed = new Set();
  let total = 0;
  for (const text of textFiles(folder)) {
    const [before, after] = [text.split('\n'), mask(text).split('\n')];
    total += before.length;
    before.forEach((line, at) => {
      const from = Math.max(0, after[at].indexOf('[masked#') - MAX_LINE_CHARS / 2);
      if (line !== after[at]) changed.add(line.slice(from, from + MAX_LINE_CHARS).trim());
    });
  }
  console.log([...changed].join('\n'));
  console.log(`${changed.size} distinct lines masked in ${total} lines`);
}

/** Of the values that CredSweeper reports in its own plain-text samples, how many are still there after masking. */
function countMissed(checkout, mask) {
  const findings = JSON.parse(readFileSync(join(checkout, 'tests/data/output.json'), 'utf8'));
  const values = new Map();
  for (const { rule, line_data_list: places } of findings) {
    const [{ path, line_num: line, value, variable }] = places;
    const text = readFileSync(join(checkout, path), 'utf8');
    if (places.length > 1 || !text.split('\n')[line - 1]?.includes(value)) continue;
    const kind = /pass|pwd|secret|token|key/i.test(variable ?? '') ? 'with a telling name' : 'with none';
    values.set(`${path}:${line}:${value}`, { rule, kind, missed: mask(text).split('\n')[line - 1].includes(value) });
  }
  for (const kind of ['with a telling name', 'with none']) {
    const some = [...values.values()].filter((value) => value.kind === kind);
    console.log(`${kind}: ${some.filter(({ missed }) => missed).length} of ${some.length} missed`);
  }
}

/** What masking changes in other people's code and configuration, and what it misses of another scanner's samples. */
export async function run() {
  const { SPILLWAY_BENCH_CODE: code, SPILLWAY_BENCH_CREDSWEEPER: credSweeper } = process.env;
  if (!code && !credSweeper) return console.log('Skipped: set SPILLWAY_BENCH_CODE or SPILLWAY_BENCH_CREDSWEEPER.');
  const { maskSecrets } = await loadSource('rules/secrets.ts');
  const runtime = { home: scratchHome(), settings: { maskSecrets: true } };
  const mask = (text) => maskSecrets(text, runtime).text;
  if (code) listMasked(code, mask);
  if (credSweeper) countMissed(credSweeper, mask);
}
