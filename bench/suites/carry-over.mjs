// Cuts recorded sessions at half, three quarters and all of their length, and counts what the notes bring back.
import { readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { getEncoding } from 'js-tiktoken';
import { loadSource } from '../../scripts/load-source.mjs';
import { median, scratchFolder } from '../measure.mjs';

/** The room beside Claude Code's summary, and in what a hook may add. */
const ROOMS = [32_000, 8000];
const CUTS = [0.5, 0.75, 1];
const MIN_MESSAGES = 4;

const { takeNotes, situationOf, sentencesOf, instructionKind, isLastingRule, openRuntime, reader } = await loadSource(
  'compression/notes/notes.ts',
  'compression/situation.ts',
  'compression/notes/prose.ts',
  'rules/instructions.ts',
  'config/runtime.ts',
  'hosts/claude-code/transcript.ts',
);

const oneLine = (text) => text.replace(/\s+/g, ' ');

function pointAfter(rows) {
  const cwd = scratchFolder();
  const runtime = { ...openRuntime(cwd, { HOME: cwd, SPILLWAY_HOME: join(cwd, 'store') }), reader };
  const origin = { host: reader.host, session: 'bench-session', cwd, transcript: join(cwd, 'session.jsonl') };
  writeFileSync(origin.transcript, `${rows.join('\n')}\n`);
  const before = process.cpuUsage();
  const situation = situationOf(runtime, origin);
  const isLong = situation.said.length >= MIN_MESSAGES;
  const notes = (roomChars) => takeNotes(situation, { can: { cliCommand: 'spillway' }, roomChars });
  const first = isLong && notes(ROOMS[0]);
  const { user, system } = process.cpuUsage(before);
  const texts = isLong && [first, ...ROOMS.slice(1).map(notes)];
  rmSync(cwd, { recursive: true });
  const sentences = situation.said.flatMap(({ text }) => sentencesOf(text).map(oneLine));
  return isLong ? { texts, sentences, calls: situation.uses.length, cpuMs: Math.round((user + system) / 1000) } : [];
}

export function run() {
  const folder = process.env.SPILLWAY_BENCH_TRANSCRIPTS;
  if (!folder) return console.log('Skipped: set SPILLWAY_BENCH_TRANSCRIPTS to a folder of Claude Code transcripts.');
  const points = readdirSync(folder, { recursive: true })
    .filter((name) => name.endsWith('.jsonl') && !basename(name).startsWith('agent-'))
    .flatMap((name) => {
      const rows = readFileSync(join(folder, name), 'utf8').split('\n');
      return CUTS.flatMap((share) => pointAfter(rows.slice(0, share * rows.length)));
    });
  const encoding = getEncoding('o200k_base');
  const tokensOf = (text = '') => encoding.encode(text, 'all').length;
  const count = (flags) => `${flags.filter(Boolean).length} of ${flags.length}`;
  for (const [at, room] of ROOMS.entries()) {
    const sentences = points.flatMap(({ sentences, texts }) => {
      const text = oneLine(texts[at]);
      const back = sentences.map((sentence) => text.includes(sentence));
      return sentences.map((sentence, place) => ({
        isBack: back[place],
        isRule: isLastingRule(instructionKind(sentence)),
        // One that was typed again stands in its later place.
        isAlone: back[place] && back.includes(false, sentences.lastIndexOf(sentence)),
      }));
    });
    const rules = sentences.filter(({ isRule }) => isRule);
    const tokens = points.map(({ texts }) => tokensOf(texts[at]));
    const index = points.map(({ texts }) => tokensOf(texts[at].split('An index of your work')[1]));
    console.log(
      `room ${room}, ${points.length} points: ${count(sentences.map(({ isBack }) => isBack))} sentences back, ` +
        `${count(rules.map(({ isBack }) => isBack))} rules, ${rules.filter(({ isAlone }) => isAlone).length} of them with later words missing; ` +
        `tokens: median ${median(tokens)}, most ${Math.max(...tokens)}; the index at most ${Math.max(...index)}`,
    );
  }
  const { calls, cpuMs } = points.reduce((most, point) => (point.calls > most.calls ? point : most));
  console.log(`The longest session, of ${calls} calls, took ${cpuMs} ms of CPU time.`);
}
