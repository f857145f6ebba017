import { expect, test } from 'vitest';
import { casesIn, GENERATED_SETS, lostNeedles } from '../../bench/cases.mjs';
import { asInClaudeCode } from '../../src/cli/outside-host.ts';
import { shorten } from '../../src/pipeline/spill/shorten.ts';
import { sandbox } from '../support/sandbox.js';

const HOST = { rewrite: 'none', replace: true, maxContextChars: 10_000, cliCommand: 'spillway' };

test.each(Object.keys(GENERATED_SETS).flatMap(casesIn))('the preview keeps its needed facts: $id', (sample) => {
  const { command, exitCode, text, verbatim } = sample;
  const result = {
    tool: 'shell',
    toolName: 'Bash',
    subject: command,
    exitCode,
    text,
  };
  const shown = shorten(asInClaudeCode(result), HOST, sandbox().runtime(), 'abcd1234')?.shown ?? text;
  expect(lostNeedles(sample, shown)).toEqual([]);
  if (verbatim) expect(shown).toBe(text);
  if (shown !== text) expect(shown.length).toBeLessThanOrEqual(12_000);
  if (text.length > 30_000) expect(shown.length).toBeLessThan(text.length * 0.5);
});
