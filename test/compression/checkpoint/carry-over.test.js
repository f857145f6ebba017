import { rmSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { readArtifact } from '../../../src/artifacts/artifact-file.ts';
import { beforeSummary } from '../../../src/compression/checkpoint/before-summary.ts';
import { saveCheckpoint } from '../../../src/compression/checkpoint/save.ts';
import { takeRestoration } from '../../../src/compression/checkpoint/session-state.ts';
import { situationOf } from '../../../src/compression/checkpoint/situation.ts';
import { findCheckpoint } from '../../../src/compression/checkpoint/store.ts';
import { reader } from '../../../src/hosts/claude-code/transcript.ts';
import { artifactsFolder } from '../../../src/store/layout.ts';
import { sandbox } from '../../support/sandbox.js';
import { reply, tool, user, writeTranscript } from '../transcript.js';

const REFUSAL = "The user doesn't want to proceed with this tool use. To tell you how to proceed, the user said:\n";

/** A session whose rows each name the one that they follow. Setting `leaf` rewinds it. */
function session() {
  const box = sandbox();
  const runtime = { ...box.runtime(), reader };
  const origin = { host: 'claude-code', session: 'session-one', cwd: box.project };
  const rows = [];
  const began = Date.now() - 60_000;
  const one = { box, runtime, leaf: null };
  one.add = (...added) => {
    for (const row of added.flat()) {
      rows.push({
        uuid: `id-${rows.length}`,
        ...row,
        parentUuid: one.leaf,
        timestamp: new Date(began + rows.length).toISOString(),
      });
      one.leaf = rows.at(-1).uuid;
    }
    origin.transcript = writeTranscript(box, origin.session, rows);
    return one.leaf;
  };
  one.say = (...texts) => one.add(...texts.flat().map((text) => [user(text), reply('Done.')]));
  one.save = (markdown) => saveCheckpoint(situationOf(runtime, origin), markdown);
  one.compact = () => {
    one.instructions = beforeSummary(situationOf(runtime, origin), 'auto', {
      maxContextChars: 10_000,
      cliCommand: 'spillway',
    }).instructions;
    one.add(user('Summary.', { isCompactSummary: true }));
    return takeRestoration(runtime.home, origin.session);
  };
  return one;
}

/** Far more than fits, in messages that each fit. */
const chatter = (count = 120, from = 0) =>
  Array.from(
    { length: count },
    (_, at) => `Look at section ${from + at} of the importer, and tidy up whatever seems untidy there.`,
  );
const storedLines = ({ runtime }, restored) =>
  readArtifact(runtime.home, /spillway show (\w{8}) --grep/.exec(restored)[1]).lines;

test('what is typed anywhere comes back in order, with what it replied to', () => {
  const one = session();
  const goal = (condition) => ({
    type: 'attachment',
    attachment: { type: 'goal_status', met: false, sentinel: true, condition },
  });
  const [ask, answer] = tool('AskUserQuestion', {});
  one.add(
    goal('the docs build'),
    goal('every invoice is in the ledger'),
    tool('Bash', { command: 'git push' }, `${REFUSAL}Use a branch.`, true),
    { type: 'attachment', attachment: { type: 'queued_command', commandMode: 'prompt', prompt: 'And the tests too' } },
    ask,
    { ...answer, toolUseResult: { questions: [], answers: { 'Which queue?': 'Redis' } } },
    user(
      '<command-message>review</command-message>\n<command-name>/review</command-name>\n<command-args>only src</command-args>',
    ),
    user('<command-name>/compact</command-name>\n<command-args>spillway:sweep</command-args>'),
    reply('It passes. Shall I commit?'),
    user('sí'),
  );
  expect(one.compact().split('```\n')[1].split('\n').slice(0, 6)).toEqual([
    '[1, the goal] every invoice is in the ledger',
    '[2, refusing git push] Use a branch.',
    '[3] And the tests too',
    '[4, asked: Which queue?] Redis',
    '[5, with /review] only src',
    '[6, asked: Shall I commit?] sí',
  ]);
});

test('a rule that the user rewound past is gone, even from a checkpoint saved meanwhile', () => {
  const one = session();
  const point = one.say('Never change the Report type.');
  one.say('Never use the streaming writer.');
  one.save('## Rules\n- "Never change the Report type."\n- "Never use the streaming writer."\n## Manifest\nNone.');
  one.leaf = point;
  one.say('Build it row by row.');
  const seen = [one.compact(), one.instructions, findCheckpoint(one.runtime).text, one.compact()];
  for (const text of seen) expect(text).toContain('Never change the Report type.');
  expect(seen.join()).not.toContain('streaming');
});

describe('when not everything fits', () => {
  test.each([
    'Never push to main.',
    'Nunca hagas push a main.',
    'Não mexa no esquema.',
    'Ne touche pas au schéma.',
    'Antworte immer auf Deutsch.',
    'Никогда не пушь в main.',
    '不要修改数据库结构。',
    'スキーマは変更しないでください。',
    '스키마는 건드리지 마세요.',
  ])('%s outlasts the chatter after it', (rule) => {
    const one = session();
    one.say(chatter(5), rule, chatter(120, 5));
    const restored = one.compact();
    expect(restored).toContain(`[6] ${rule}`);
    expect(restored).not.toContain('section 20 ');
    expect(restored.length).toBeLessThanOrEqual(7000);
  });

  test('a short message in an unknown language outlasts long ones', () => {
    const one = session();
    one.say(
      chatter(5),
      'Ana dala asla gönderme.',
      chatter(60).map((text) => text.repeat(4)),
    );
    expect(one.compact()).toContain('Ana dala asla gönderme.');
  });

  test.each([
    ["Don't write any code yet.", 0, 'Fine by me, off you trot.'],
    ["Don't write any code yet.", 6, 'Good plan. Go ahead.'],
    ['先不要写代码。', 6, '好，开始实现吧。'],
    ['Never touch the schema.', 6, 'Forget what I said before.'],
    [
      'Never use lodash.',
      6,
      'Take the debounce from lodash, seeing that our own has given us trouble on three separate occasions.',
    ],
  ])('%s comes back with what ended it, %i messages on: %s', (instruction, gap, ending) => {
    const one = session();
    one.say(chatter(5), instruction, chatter(gap, 5), ending, chatter(120, 20));
    const restored = one.compact();
    expect(restored.indexOf(instruction)).toBeGreaterThan(0);
    expect(restored.indexOf(ending)).toBeGreaterThan(restored.indexOf(instruction));
  });

  test('a hold whose go-aheads do not fit is left out, even as the neighbour of the first message', () => {
    const one = session();
    one.say(
      'Add refunds.',
      "Don't write any code yet.",
      chatter(120).map((text) => `Go ahead. ${text}`),
    );
    expect(one.compact()).not.toContain('any code yet');
  });

  test("a rule that no wording shows is kept once a model's checkpoint has quoted it", () => {
    const one = session();
    const rule = 'Tabs, eight columns wide, as the kernel people have them in their own sources and headers.';
    one.say(chatter(5), rule, chatter(120, 5));
    expect(one.compact()).not.toContain('Tabs');
    one.save(`## Rules\n- "${rule}"\n## Manifest\nNone.`);
    expect(one.compact()).toContain(`[6] ${rule}`);
  });
});

describe('the stored conversation', () => {
  const log = Array.from({ length: 300 }, (_, at) => `12:00:${at} worker[7] job=${at} status=500`);

  test('holds a paste at the lines that stand in for it, at each later compaction too', () => {
    const one = session();
    one.say('Hello', `This broke:\r\n${log.join('\r\n')}\r\nKeep the retry limit at three.`);
    for (const restored of [one.compact(), one.compact()]) {
      const [, first, last] = /This broke:\n\[… lines (\d+)-(\d+)\]\nKeep the retry/.exec(restored);
      expect(
        storedLines(one, restored)
          .slice(first - 1, last)
          .map((line) => line.trim()),
      ).toEqual(log);
    }
  });

  test('can be searched, and leads to the one before it', async () => {
    const one = session();
    one.add(user('Hello'), tool('Bash', { command: 'make' }, 'undefined reference to frobnicate'));
    const [, id] = /spillway show (\w{8})/.exec(one.compact());
    one.say('Go on');
    const later = storedLines(one, one.compact()).join('\n');
    expect(later).toContain(id);
    expect(later).not.toContain('frobnicate');
    expect((await one.box.cli(['search', 'frobnicate'])).stdout).toMatch(new RegExp(`${id}:\\d+: undefined reference`));
  });

  test('is not promised when it could not be stored', () => {
    const one = session();
    rmSync(artifactsFolder(one.box.home), { recursive: true, force: true });
    one.box.write(artifactsFolder(one.box.home), '');
    one.say('Never push to main.');
    const restored = one.compact();
    expect(restored).toContain('Never push to main.');
    expect(restored).not.toContain('is stored');
  });
});
