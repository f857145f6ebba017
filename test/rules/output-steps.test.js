import { expect, test } from 'vitest';
import rule from '../../rules/command-output.json' with { type: 'json' };
import { stepsOf } from '../../src/rules/output-steps.ts';

const described = (command) =>
  stepsOf(command).map(({ prints, isBounded }) => (isBounded ? `bounded ${prints}` : prints));

test.each(Object.entries(rule.examples).flatMap(([kind, commands]) => commands.map((command) => [command, kind])))(
  '%s prints: %s',
  (command, kind) => {
    expect(described(command)).toEqual([kind]);
  },
);

test.each([
  ['make > log 2>&1; echo "exit $?"; tail -5 log', ['label', 'bounded answer']],
  ['for f in a b; do (cat $f 2>/dev/null); done', ['answer']],
  ['if test -f a; then npm test; else ls; fi', ['log', 'answer']],
  ['cat "a', []],
])('%s is read part by part', (command, expected) => {
  expect(described(command)).toEqual(expected);
});
