import { mkdirSync, readdirSync, readFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { loadSource } from '../../scripts/load-source.mjs';
import { scratchFolder } from '../measure.mjs';

/** Plays each project's sessions in order, and counts the prompts that are given another session's summary. */
export async function run() {
  const { SPILLWAY_BENCH_TRANSCRIPTS: folder, SPILLWAY_BENCH_LOOK_BACK: labels } = process.env;
  if (!folder) return console.log('Skipped: set SPILLWAY_BENCH_TRANSCRIPTS to a folder of Claude Code transcripts.');
  const load = async (path) => (await loadSource(path)).handle;
  const [onPrompt, onEnd] = [await load('memory/on/prompt.ts'), await load('compression/summaries/session-end.ts')];
  const { reader, liveConversation, openRuntime } = await loadSource(
    'hosts/claude-code/transcript.ts',
    'sessions/thread.ts',
    'config/runtime.ts',
  );
  // A line is the start of a recorded prompt that looks back. Or it is the end of a session's id, a tab, and a question about it.
  const lines = (labels ? readFileSync(labels, 'utf8') : '').split('\n').filter(Boolean);
  const lookBacks = lines.filter((line) => !line.includes('\t'));
  const questions = lines.filter((line) => line.includes('\t')).map((line) => line.split('\t'));
  const sessions = readdirSync(folder, { recursive: true })
    .filter((name) => name.endsWith('.jsonl') && !name.includes('subagents'))
    .map((name) => {
      const messages = liveConversation(reader.read(join(folder, name)));
      return { name, prompts: messages.filter(({ role, text, isSummary }) => role === 'user' && text && !isSummary) };
    })
    .filter(({ prompts }) => prompts.length > 0)
    .sort((a, b) => a.prompts[0].at - b.prompts[0].at);

  const root = scratchFolder();
  const counts = {};
  const count = (kind, gotOne, isTheirs) => {
    counts[kind] ??= { prompts: 0, gotOne: 0, ...(isTheirs !== undefined && { gotTheirs: 0 }) };
    counts[kind].prompts++;
    if (gotOne) counts[kind].gotOne++;
    if (isTheirs) counts[kind].gotTheirs++;
  };
  const open = (name, session) => {
    const cwd = join(root, dirname(name));
    mkdirSync(cwd, { recursive: true });
    const runtime = { ...openRuntime(cwd, { SPILLWAY_HOME: join(root, 'home') }), reader };
    const origin = { host: reader.host, session, cwd };
    const added = (text) => onPrompt({ text, origin, can: {} }, runtime, 10_000).map((each) => each.text);
    return {
      summaryFor: (text) => /\[summary:([\w-]+)/.exec(added(text).join())?.[1],
      end: () => onEnd({ origin: { ...origin, transcript: join(folder, name) } }, runtime),
    };
  };
  for (const { name, prompts } of sessions) {
    const { summaryFor, end } = open(name, basename(name, '.jsonl'));
    for (const { text } of prompts) {
      const looksBack = lookBacks.some((start) => text.startsWith(start));
      count(looksBack ? 'recorded, looks back' : 'recorded, does not', summaryFor(text));
    }
    end();
  }
  for (const [at, [id, question]] of questions.entries()) {
    const { name } = sessions.find((session) => session.name.endsWith(`${id}.jsonl`));
    const given = open(name, `later-${at}`).summaryFor(question);
    count('written, looks back', given, given?.endsWith(id) ?? false);
  }
  console.log(`${sessions.length} sessions`);
  console.table(counts);
}
