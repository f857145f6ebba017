import { expect, onTestFinished, test } from 'vitest';
import { drive, exec } from './drive.js';

/** Old enough for OpenClaw’s cleanup, and for every limit of ours. */
const AGE = { shell: 'sleep 2; find ~/.spillway/sessions -exec touch -t 202001010000 {} +' };
const PRUNE = { spillway: ['prune'] };

test.each([undefined, '{{home}}/elsewhere/chats.json'])(
  'with session.store at %s, an idle session’s outputs are kept, and go once OpenClaw has deleted it without a word',
  async (store) => {
    const session = await drive({
      session: { store, maintenance: { pruneAfter: '1s', mode: 'warn' } },
      script: [
        { spillway: ['install', 'openclaw'] },
        { openclaw: ['agent', '--local', '--session-key', 'agent:main:hook:nightly', '--message', 'build it'] },
        AGE,
        PRUNE,
        { openclaw: ['sessions', 'cleanup', '--enforce'] },
        { local: 'hello' },
        PRUNE,
      ],
      steps: [exec('build', 'sh build.sh 1000 0'), { text: 'Done.' }, { text: 'Hello.' }],
    });
    onTestFinished(session.remove);
    expect(session.outcomes[3].stdout).toMatch(/^Removed 0 .* 1 belong to sessions that are live or can be resumed/);
    expect(session.outcomes[6].stdout).toMatch(/^Removed 1 .*Kept 0 /);
  },
);
