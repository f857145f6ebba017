import { join } from 'node:path';
import { expect, test } from 'vitest';
import { readThread } from '../../../src/analytics/savings/thread.ts';
import { sandbox } from '../../support/sandbox.js';
import { sessionScript } from './session-script.js';

test('what a sweep writes again is not newly sent, but a prompt that is typed again is', () => {
  const box = sandbox();
  const script = sessionScript().prompt('go on').call('c1', 'Bash', {}, 'built').say().sweep().prompt('go on').say();
  const { exchanges } = readThread(box.write(join(box.root, 'session-a.jsonl'), script.text()));
  const sent = exchanges.map((exchange) => exchange.sent.map(({ text, results }) => text || results[0].text));
  expect(sent).toEqual([['go on'], ['built'], ['go on']]);
});
