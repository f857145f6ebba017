import { expect, test } from 'vitest';
import { ownRead } from '../../src/artifacts/own-read.ts';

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
