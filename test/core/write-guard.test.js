import { expect, test } from 'vitest';
import { challengeCall } from '../../src/core/write-guard.ts';

const MASK = '[masked#0a1b2c3d]';
const STUB = '[spillway k3v9x2ab: swept, 40 lines. Get it back: spillway show k3v9x2ab]';
const FRAME = '[spillway k3v9x2ab: exit 0, 12 of 900 lines. More: spillway show k3v9x2ab]';
const challenge = (input) => challengeCall('tool', input);
const patch = (line) => `*** Begin Patch\n*** Update File: a.env\n@@\n${line}\n+DEBUG=1\n*** End Patch`;

const WAYS = {
  'a write': (text) => ({ file_path: 'a', content: `x\r\n  ${text}\r\n` }),
  'an edit': (text) => ({ file_path: 'a', old_string: 'x', new_string: text }),
  'an edit in camel case': (text) => ({ filePath: 'a', oldString: 'x', newString: text }),
  'an edit whose old text a host may match loosely': (text) => ({
    filePath: 'a',
    oldString: `[db]\n${text}\nport=1`,
    newString: `[db]\n${text}\nport=2`,
  }),
  'one of several edits': (text) => ({ path: 'a', edits: [null, { oldText: 'x', newText: text }] }),
  'a notebook cell': (text) => ({ notebook_path: 'a', new_source: text }),
  'a patch': (text) => ({ command: patch(`+${text}`) }),
  'a here-document': (text) => ({ command: `cat > a <<'EOF'\n${text}\nEOF` }),
  'a redirect': (text) => ({ command: `echo '${text}' >> a` }),
  'sed -i': (text) => ({ command: `sed -i 's/x/${text}/' a` }),
  'a script': (text) => ({ command: `python3 -c "open('a','w').write('${text}')"` }),
  'the rows of an MCP call': (text) => ({ table: 'users', rows: [{ id: 7, values: [text] }] }),
  'an issue’s description': (text) => ({ title: 'Rotate it', description: text }),
  'a subagent’s prompt': (text) => ({ subagent_type: 'general', prompt: `Write this: ${text}` }),
  PowerShell: (text) => ({ command: `Set-Content a '${text}'` }),
  'a write after a search': (text) => ({ command: `grep -q x a && echo '${text}' | tee a` }),
  'a search that replaces': (text) => ({ command: `rg --passthru x -r '${text}' a > b` }),
};

test.each(Object.keys(WAYS))('a mask, a stub or a frame is challenged in %s, and other text is not', (way) => {
  for (const text of [MASK, STUB, FRAME, 'DB_PASSWORD=[masked]']) {
    expect(challenge(WAYS[way](text))?.reason).toContain('repeat this call unchanged');
  }
  for (const text of ['plain', 'return [masked]', '[spillway]', '[spillway ID: …]']) {
    expect(challenge(WAYS[way](text))).toBeUndefined();
  }
});

test.each([
  { command: `grep -rnF '${MASK}' . 2>/dev/null | head -5` },
  { command: `cd app && spillway search "${MASK}"` },
  { file_path: 'a', old_string: `KEY=${MASK}`, new_string: 'KEY=real' },
  { command: patch(`-${MASK}`) },
  { patchText: patch(` ${MASK}`) },
])('looking for a mask, or taking one out of a file, is not challenged: %j', (input) => {
  expect(challenge(input)).toBeUndefined();
});

test('only the same text for the same file counts as a repeat', () => {
  const key = (file_path, content, more) => challenge({ file_path, content, ...more }).key;
  expect(key('a', MASK, { description: 'again' })).toBe(key('a', MASK));
  expect(new Set([key('a', MASK), key('b', MASK), key('a', `${MASK}\n`)]).size).toBe(3);
});

test.each(['Grep', 'grep_search', 'spillway_fetch', 'mcp__spillway__fetch'])('%s may look for a mask', (tool) => {
  expect(challengeCall(tool, { pattern: MASK })).toBeUndefined();
  expect(challengeCall(`mcp__files__${tool.replace(/.*spillway_+/, '')}`, { pattern: MASK })).toBeDefined();
});

test.each([
  'spillway show k3v9x2ab --raw > config.yml',
  'spillway show $(cat id) --raw >>config.yml 2>/dev/null',
  'cd app && spillway show k3v9x2ab --raw | sed 1d | sudo tee config.yml',
  'node "/opt/my tools/dist/cli.cjs" show k3v9x2ab --raw | git apply',
  '{ spillway show k3v9x2ab --raw; } > config.yml',
  "jq -r '.lines[]' ~/.spillway/artifacts/k3v9x2ab.json > config.yml",
])('stored text, which may hold masks, is challenged on its way into a file: %s', (command) => {
  expect(challenge({ command }).reason).toContain('masks in place of secrets');
});

test.each([
  "spillway show k3v9x2ab --grep '->' 2>&1 | head",
  'spillway show k3v9x2ab --raw 2>errors | wc -l',
  'make > build.log; spillway show k3v9x2ab',
])('stored text may be looked at: %s', (command) => {
  expect(challenge({ command })).toBeUndefined();
});
