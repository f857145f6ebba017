import { expect, test } from 'vitest';
import { casesIn, lostNeedles } from '../../bench/cases.mjs';
import { shorten } from '../../src/pipeline/spill/shorten.ts';
import { sandbox } from '../support/sandbox.js';

const HOST = { rewrite: 'none', replace: true, maxContextChars: 10_000, cliCommand: 'spillway' };

test.each([...casesIn('corpus'), ...casesIn('collected')])('real output keeps its needed facts: $id', (sample) => {
  const { command, exitCode, text, verbatim } = sample;
  const result = { tool: 'shell', toolName: 'Bash', subject: command, exitCode, text };
  const shown = shorten(result, HOST, sandbox().runtime(), 'abcd1234')?.shown ?? text;
  expect(lostNeedles(sample, shown)).toEqual([]);
  if (verbatim) expect(shown).toBe(text);
  if (text.length > 12_500) expect(shown.length).toBeLessThan(text.length * 0.35);
});
