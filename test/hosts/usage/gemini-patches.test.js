import { expect, onTestFinished, test } from 'vitest';
import { reader } from '../../../src/hosts/gemini/transcript.ts';
import { findTranscripts } from '../../../src/sessions/reader.ts';
import { liveConversation, toThread } from '../../../src/sessions/thread.ts';
import { playIsolated } from '../support/isolate.js';

const numbers = (from) => Array.from({ length: 4000 }, (_, n) => from + n).join(' ');

test('a resume and a compression, which Gemini CLI writes as patches, lose no request and no prompt', async () => {
  const session = await playIsolated(new URL('../gemini/player.js', import.meta.url), {
    settings: { model: { compressionThreshold: 0.01 } },
    prompts: ['first', 'second', 'third'],
    steps: [{ text: numbers(0) }, { text: numbers(1e6) }, { text: 'Three.' }],
  });
  onTestFinished(session.remove);
  const [transcript] = findTranscripts(reader, { HOME: session.home }).map((path) => reader.read(path));
  expect(toThread(transcript).requests.map(({ after }) => after)).toEqual([undefined, undefined, 'summary']);
  const typed = liveConversation(transcript).flatMap(({ typed = [] }) => typed.map(({ text }) => text));
  expect(typed).toEqual(['first', 'second', 'third']);
});
