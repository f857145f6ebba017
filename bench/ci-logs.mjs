// Reads two public sets of failed CI runs, CiDiff and LogDx, with the lines that were marked as explaining each.
import { execFileSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { folded } from './cases.mjs';
import { scratchFolder } from './measure.mjs';

const COMPARED_CHARS = 120;
const TIMESTAMP = /\ufeff?\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d+Z ?/g;

const plain = (text) => folded(text.replace(TIMESTAMP, '')).trim();

function logsIn(folder, labels, log, rangesIn, lineEnd) {
  const paths = readdirSync(folder, { recursive: true }).filter(
    (path) => basename(path) === labels && existsSync(join(folder, dirname(path), log)),
  );
  return paths.sort().map((path) => {
    const text = readFileSync(join(folder, dirname(path), log), 'utf8');
    const lines = text.split(lineEnd);
    const ranges = rangesIn(readFileSync(join(folder, path), 'utf8'));
    const marked = ranges.flatMap(([first, last = first]) => lines.slice(first - 1, last));
    const needles = marked.map((line) => plain(line).slice(0, COMPARED_CHARS)).filter(Boolean);
    return { id: basename(dirname(path)), command: '', exitCode: 1, text, needles };
  });
}

function unpacked(folder) {
  const archive = join(folder, 'ci-logs.tar.xz');
  if (!existsSync(archive)) return folder;
  const scratch = scratchFolder();
  execFileSync('tar', ['-xf', archive, '-C', scratch]);
  return scratch;
}

export function ciLogsIn(given) {
  const folder = unpacked(given);
  const errorRows = (text) => Array.from(text.matchAll(/^E (\S+)/gm), ([, range]) => range.split('-').map(Number));
  const criticalSignals = (text) =>
    JSON.parse(text).required_signals.flatMap(
      (signal) => (signal.importance === 'critical' && signal.evidence_lines) || [],
    );
  return {
    // CiDiff's numbering counts a lone carriage return as the end of a line.
    CiDiff: logsIn(join(folder, 'cidiff'), 'groundtruth2', 'fail.log', errorRows, /\r\n?|\n/),
    LogDx: logsIn(join(folder, 'logdx'), 'ground_truth.json', 'raw.log', criticalSignals, '\n'),
  };
}

export function lostMarkedLines({ needles }, shown) {
  const haystack = plain(shown);
  return needles.filter((needle) => !haystack.includes(needle));
}
