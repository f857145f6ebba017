import { existsSync, mkdirSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { PLUGIN } from '../../support/build-plugin.js';
import { sandbox } from '../../support/sandbox.js';

const SAMPLE = join(PLUGIN, 'demo-output.txt');
const figure = (text) => Number(text.replaceAll(',', ''));

test('the demo shows a preview, finds a line that it hid, and counts the saving, and fetches a result after a compaction', async () => {
  const box = sandbox();
  const { stdout, stderr, exitCode } = await box.cli(['demo']);
  expect([exitCode, stderr]).toEqual([0, '']);
  const [, preview, search, saving, notes, fetched] = stdout.split(/^\d\. .*\n/m).map((part) => part.trim());
  expect(preview).toMatch(/^\[spillway \w{8}: exit 1, \d+ of 731 lines/);
  expect(preview).toContain('panic: assignment to entry in nil map');

  const [, number, line] = search.match(/^\w{8}:(\d+): (.*)$/m);
  expect(readFileSync(SAMPLE, 'utf8').split('\n')[number - 1]).toBe(line);
  expect(preview).not.toContain(line);

  const [whole, shown, found] = stdout
    .match(/output is ([\d,]+) .* preview ([\d,]+) .* search ([\d,]+)/)
    .slice(1)
    .map(figure);
  expect(whole).toBe(Number((await box.cli(['count', SAMPLE])).stdout));
  expect(shown).toBe(Number((await box.cli(['count'], { input: preview })).stdout));
  expect(figure(saving.match(/^Saved: ([\d,]+)/)[1])).toBe(whole - shown - found);

  const [, id] = notes.match(/^(\w{8}) sh dry-run\.sh.*no later pass/m);
  expect(notes).toContain('Never touch the ledger table.');
  expect(notes).not.toContain('48213');
  expect(fetched).toMatch(new RegExp(`\\[spillway ${id}: .*\\nrows to move: 48213`));
});

test('the demo ignores the user’s settings, and leaves no file behind', async () => {
  const box = sandbox({ SPILLWAY_DISABLED: '1', SPILLWAY_MAX_INLINE_CHARS: '900000' });
  box.write(join(box.project, 'spillway.config.json'), '{ "enabled": false }');
  const temporary = join(box.root, 'tmp');
  mkdirSync(temporary);
  const { stdout } = await box.cli(['demo'], { env: { TMPDIR: temporary } });
  expect(stdout).toContain('Saved: ');
  expect([existsSync(box.home), readdirSync(temporary)]).toEqual([false, []]);
});
