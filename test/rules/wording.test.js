import { readdirSync, readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { followUpIn } from '../../src/pipeline/recall/follow-up.ts';
import { instructionKind } from '../../src/rules/instructions.ts';
import { phrasing } from '../../src/rules/wording.ts';

const FOLDER = new URL('../../rules/wording/', import.meta.url);
const languages = readdirSync(FOLDER).map((name) => JSON.parse(readFileSync(new URL(name, FOLDER), 'utf8')));
const INSTRUCTIONS = ['firmRule', 'rule', 'hold', 'withdrawal', 'goAhead'];

describe.each(languages)('$language', ({ kinds }) => {
  test.each(Object.entries(kinds))('the examples of %s match, however they are typed', (kind, wording) => {
    const forms = (text) => [text, text.normalize('NFD'), text.toUpperCase(), ` ${text}\r\n`];
    expect(wording.examples.length).toBeGreaterThan(0);
    expect(wording.examples.flatMap(forms).filter((text) => !phrasing(text).has(kind))).toEqual([]);
    expect((wording.counterexamples ?? []).filter((text) => phrasing(text).has(kind))).toEqual([]);
  });

  test.each(INSTRUCTIONS)('no other kind, in any language, claims an example of %s', (kind) => {
    expect(kinds[kind].examples.filter((text) => instructionKind(text) !== kind)).toEqual([]);
  });

  test('asking for the error is a follow-up with no other subject, and a task or advice is none', () => {
    for (const prompt of kinds.askingWord.examples)
      expect(followUpIn(prompt)).toEqual({ refersBack: true, wantsFailure: true, terms: [] });
    expect([...kinds.task.examples, ...kinds.advice.examples].filter(followUpIn)).toEqual([]);
  });
});

test('a question lays down no rule, unless it is a polite order', () => {
  expect(instructionKind('Why do we never cache this?')).toBeUndefined();
  expect(instructionKind('Never delete anything without asking, ok?')).toBe('firmRule');
});
