import { expect, test } from 'vitest';
import { plainCommands } from '../../src/shell/plain-commands.ts';

test('gives the words of each command, unquoted', () => {
  expect(plainCommands(`cd "my app" && spillway show k3 --grep 'a|b$' 2>&1 | head -n\\ 5; pwd 2>/dev/null`)).toEqual([
    ['cd', 'my app'],
    ['spillway', 'show', 'k3', '--grep', 'a|b$'],
    ['head', '-n 5'],
    ['pwd'],
  ]);
});

test.each([
  'A=1 a',
  'a $B',
  'a "$(b)"',
  'a `b`',
  'a *',
  'a {b,c}',
  'a ~',
  'a > b',
  'a < b',
  'a &',
  'a || b',
  '(a)',
  "a '",
  '',
])('%j is not plain', (command) => {
  expect(plainCommands(command)).toBeUndefined();
});
