import { expect, test } from 'vitest';
import { idsShownBy, ownRead, withoutOwnCalls } from '../../src/artifacts/own-read.ts';

const STORE = '/data/store/artifacts';

test.each([
  ['spillway show k3v9 --lines 4-9', 'fetch-back'],
  ['cd app && npx -y spillway@latest search drift | head', 'fetch-back'],
  ['for id in a b; do spillway show "$id"; done', 'fetch-back'],
  ['echo "$(timeout 5 ~/bin/spillway show k3v9)"', 'fetch-back'],
  ['node /opt/spillway/hooks/dist/cli.cjs show k3v9', 'fetch-back'],
  [`sed -n 4,9p ${STORE}/k3v9x2ab.json`, 'fetch-back'],
  ['spillway skill run deploy', 'memory'],
  ['spillway checkpoint rehydrate', 'checkpoint'],
  ['node dist/cli.cjs search widgets', undefined],
  ['npm test -- --grep "spillway search"', undefined],
  ['git -C ~/spillway show HEAD', undefined],
  ['cat <<EOF\nspillway show k3v9\nEOF', undefined],
  ['spillway stats', undefined],
  ['spillway constructor', undefined],
])('`%s` is read as %s', (subject, read) => {
  expect(ownRead({ tool: 'shell', toolName: 'Bash', subject }, STORE)).toBe(read);
});

test.each([
  ['mcp__spillway__show', 'fetch-back'],
  ['mcp_spillway_search', 'fetch-back'],
  ['mcp__spillway__memory_get', 'memory'],
  ['mcp__dams__list_spillways', undefined],
])('the tool %s is read as %s', (toolName, read) => {
  expect(ownRead({ tool: 'mcp', toolName, subject: '{"q": "spillway show a"}' }, STORE)).toBe(read);
});

test.each([
  ['spillway show a --lines 4-9 2>&1', 'echo'],
  ['cd app && spillway search drift | head -5; make', 'cd app && echo | head -5; make'],
  ['PATH=. spillway show a', undefined],
  ['./spillway show a', undefined],
  ['export PATH=.; spillway show a', undefined],
  ['unset CLAUDE_CODE_SESSION_ID && spillway search payroll', undefined],
  ['spillway search payroll --everywhere', undefined],
  ['spillway search payroll "--every"where=true', undefined],
  ['spillway show $ID', undefined],
  ['spillway show a > config.yml', undefined],
])('of `%s`, the host is left to judge %j', (command, rest) => {
  expect(withoutOwnCalls(command)).toBe(rest);
});

test('a line that searches, or names no plain id, may read any artifact', () => {
  expect(idsShownBy('spillway show k3v9 -i; spillway show -C 2 b7')).toBe('k3v9,-i,-C,b7');
  for (const line of ['spillway show a; spillway search b', 'spillway show --run=make', 'spillway show $ID'])
    expect(idsShownBy(line)).toBeUndefined();
});
