import { describe, expect, test } from 'vitest';
import * as z from 'zod/mini';
import { judgeCommand } from '../../src/rules/command-policy.ts';

const rules = Object.values(import.meta.glob('../../rules/commands/*.json', { eager: true })).flatMap(
  (file) => file.default.rules,
);
const optionalText = z.optional(z.string());
const ruleSchema = z.strictObject({
  names: z.array(z.string()),
  output: z.enum(['bounded', 'unbounded']),
  never: optionalText,
  only: optionalText,
  needs: optionalText,
  valued: optionalText,
  script: optionalText,
  minOperands: z.optional(z.int()),
  maxOperands: z.optional(z.int()),
  showsFileAt: z.optional(z.int()),
  flagWords: optionalText,
  neverWord: optionalText,
  runsAway: z.optional(z.strictObject({ with: optionalText, unless: optionalText })),
  rtk: z.optional(z.strictObject({ faithfulWith: optionalText, needs: optionalText, fault: optionalText })),
  answersInStatus: z.optional(z.boolean()),
  examples: z.partialRecord(
    z.enum(['bounded', 'unbounded', 'runaway', 'other']),
    z.array(z.string()).check(z.minLength(1)),
  ),
});

describe.each(rules)('the rule for $names', (rule) => {
  test('has only known fields, and an example', () => {
    expect(ruleSchema.parse(rule).examples).toHaveProperty(rule.runsAway ? 'runaway' : rule.output);
  });

  const examples = Object.entries(rule.examples).flatMap(([kind, commands]) => commands.map((each) => [each, kind]));
  test.each(examples)('judges %j as %s', (command, kind) => {
    const verdict = judgeCommand(command);
    expect(verdict.pipelines?.some(({ runsAway }) => runsAway) ? 'runaway' : verdict.kind).toBe(kind);
  });
});

test.each([
  'cd src && ls -R',
  'git log | grep fix | sort',
  'ls -R 2>/dev/null || echo none',
  'ls # note',
  'ls \\\n  -R',
  'head a.txt; cat b.txt',
  'LC_ALL=C sort a.txt',
  'cat "$HOME/my notes.txt" ~/café.txt',
])('%j is read-only and unbounded', (command) => {
  expect(judgeCommand(command).kind).toBe('unbounded');
});

test.each(['git log | head -n 5 | sort', 'echo a | grep a', 'ls -R > /dev/null'])('%j is bounded', (command) => {
  expect(judgeCommand(command).kind).toBe('bounded');
});

test.each([
  ['head -n 700 rows.txt > part.txt', 'redirects'],
  ['git diff >> fix.patch', 'redirects'],
  ['ls &> made', 'redirects'],
  ['ls >& made', 'redirects'],
  ['cat <> made', 'redirects'],
  ['ls && touch made', 'no rule'],
  ['ls\ntouch made', 'no rule'],
  ['ls | tee made', 'no rule'],
  ['./ls', 'no rule'],
  ['"git log"', 'no rule'],
  ['constructor -x', 'no rule'],
  ['rtk git status', 'no rule'],
  ['n=$(ls | wc -l)', 'variable'],
  ['PATH=. ls', 'variable'],
  ['ls "$(touch made)"', 'substitution'],
  ['ls `touch made`', 'substitution'],
  ['cat <(touch made)', 'substitution'],
  ['ls *(e:x:)', 'substitution'],
  ['ls {a,$(touch made)}', 'expansion'],
  ['ls; echo $?', 'ordinary variable'],
  ['cat <<END\ntext\nEND', 'here-document'],
  ['for f in a b; do cat $f; done', 'loop'],
  ['(echo 1; echo 2) | sort -r', 'group'],
  ['ls -R &', 'background'],
  ['ls "unclosed', 'not valid'],
  ['ls &&', 'not valid'],
  ['ls\r\n', 'control character'],
  ['', 'empty'],
  [`ls ${'a '.repeat(6000)}`, 'characters long'],
  ['ls =ls', 'zsh'],
  ['ls a}', 'zsh'],
  ['ls $name[1]', 'zsh'],
  ['ls | cd src', 'zsh'],
  ['ls >/dev/null | cat', 'zsh'],
])('%j is left alone', (command, reason) => {
  expect(judgeCommand(command)).toEqual({ kind: 'other', reason: expect.stringContaining(reason) });
});
