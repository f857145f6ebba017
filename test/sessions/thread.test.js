import { join } from 'node:path';
import { expect, test } from 'vitest';
import { reader } from '../../src/hosts/claude-code/transcript.ts';
import { toThread } from '../../src/sessions/thread.ts';
import { sessionScript } from '../analytics/savings/session-script.js';
import { sandbox } from '../support/sandbox.js';

test('what a sweep writes again is not newly sent, but a prompt that is typed again is', () => {
  const box = sandbox();
  const script = sessionScript().prompt('go on').call('c1', 'Bash', {}, 'built').say().sweep().prompt('go on').say();
  const { requests } = toThread(reader.read(box.write(join(box.root, 'session-a.jsonl'), script.text())));
  const sent = requests.map((request) => request.sent.map(({ text, results }) => text || results[0].text));
  expect(sent).toEqual([['go on'], ['built'], ['go on']]);
});
