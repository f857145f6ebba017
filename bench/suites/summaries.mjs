import { readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { getEncoding } from 'js-tiktoken';
import { loadSource } from '../../scripts/load-source.mjs';
import { PLUGIN } from '../../test/support/build-plugin.js';
import { againstBareNode, median, scratchFolder } from '../measure.mjs';
import { scratchHome } from '../scratch-home.mjs';

const SMALL_SESSION_TOKENS = 15_000;
const OPENING_CHARS = 25;

/** Facts that can be counted without a label: how each request opens, and the name of each changed file. */
function factsIn(messages) {
  const opening = ({ text }) => text.split('\n')[0].slice(0, OPENING_CHARS).trim();
  const edits = messages.flatMap(({ calls }) => calls).filter(({ name }) => /^(Edit|Write)$/.test(name));
  return {
    requests: messages.filter(({ role, text, isSummary }) => role === 'user' && text && !isSummary).map(opening),
    files: [...new Set(edits.map(({ input }) => basename(input.file_path ?? '')))],
  };
}

function keptShare(cases, kind) {
  const kept = cases.flatMap(({ messages, text }) => factsIn(messages)[kind].map((fact) => text.includes(fact)));
  return `${kept.filter(Boolean).length} of ${kept.length}`;
}

function sessionEndCost(transcript) {
  const cwd = scratchFolder();
  const payload = { hook_event_name: 'SessionEnd', session_id: 'bench', cwd, transcript_path: transcript };
  const argv = [process.execPath, join(PLUGIN, 'dist/hook.cjs'), 'claude-code'];
  const { ratio, peakMb } = againstBareNode({ argv, input: JSON.stringify(payload), env: { SPILLWAY_HOME: cwd } }, 5);
  if (!readdirSync(cwd).includes('projects')) throw new Error('The hook stored no summary.');
  return { megabytes: Number((statSync(transcript).size / 1e6).toFixed(1)), ratio, peakMb };
}

export async function run() {
  const folder = process.env.SPILLWAY_BENCH_TRANSCRIPTS;
  if (!folder) return console.log('Skipped: set SPILLWAY_BENCH_TRANSCRIPTS to a folder of Claude Code transcripts.');
  const {
    reader,
    liveConversation,
    draftSession,
    finishSummary,
    tokensIn,
    DEFAULT_SETTINGS: settings,
  } = await loadSource(
    'hosts/claude-code/transcript.ts',
    'sessions/thread.ts',
    'compression/summaries/summarise.ts',
    'config/schema.ts',
  );
  const runtime = { home: scratchHome(), settings, now: Date.now };
  const summarise = (messages, options) => ({
    messages,
    ...finishSummary(runtime, draftSession(runtime, { id: 'bench', messages }, options)),
  });
  const opening = (messages) => {
    let tokens = 0;
    return messages.filter((message) => {
      const fits = tokens < SMALL_SESSION_TOKENS;
      tokens += tokensIn([message]);
      return fits;
    });
  };
  const paths = readdirSync(folder, { recursive: true })
    .filter((name) => name.endsWith('.jsonl'))
    .map((name) => join(folder, name))
    .sort((a, b) => statSync(a).size - statSync(b).size);
  const sessions = paths
    .map((path) => liveConversation(reader.read(path)))
    .filter((one) => tokensIn(one) > SMALL_SESSION_TOKENS);
  const encoding = getEncoding('o200k_base');
  const figures = (cases) => {
    const sizes = cases.map(({ text }) => encoding.encode(text, [], []).length);
    return {
      sessions: cases.length,
      medianSourceTokens: median(cases.map(({ originalTokens }) => originalTokens)),
      medianTokens: median(sizes),
      mostTokens: Math.max(...sizes),
      requestsKept: keptShare(cases, 'requests'),
      filesKept: keptShare(cases, 'files'),
    };
  };
  const joined = join(scratchFolder(), 'all.jsonl');
  writeFileSync(joined, Buffer.concat(paths.map((path) => readFileSync(path))));
  console.table({
    'whole sessions, default settings': figures(sessions.map((messages) => summarise(messages))),
    'first 15,000 tokens, --ratio 0.05': figures(sessions.map((one) => summarise(opening(one), { ratio: 0.05 }))),
  });
  console.log('The session-end hook, in CPU time as a multiple of node -e 0:');
  console.table([paths[Math.floor(paths.length / 2)], paths.at(-1), joined].map(sessionEndCost));
}
