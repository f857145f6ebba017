import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { parse } from 'yaml';

const FILES = ['memory.md', 'skill/SKILL.md', 'context.md', 'compress.md', 'stats.md'];

// The formatter reads front matter as Markdown, and would turn a pair of `:*` into emphasis.
test.each(FILES)('%s is hidden from the model, allows only its own command and runs no shell', (file) => {
  const text = readFileSync(new URL(`../../hooks/commands/${file}`, import.meta.url), 'utf8');
  const [, frontMatter, body] = text.split(/^---$/m);
  const fields = parse(frontMatter);
  expect(fields['disable-model-invocation']).toBe(true);
  for (const rule of fields['allowed-tools'].split(', ')) {
    expect(rule).toMatch(new RegExp(`^Bash\\(spillway ${file.split(/\W/)[0]}( \\w+)? \\*\\)$`));
  }
  expect(body).not.toMatch(/!`|```!/);
  expect(body.trimEnd()).toMatch(/\nArguments: \$ARGUMENTS$/);
});
