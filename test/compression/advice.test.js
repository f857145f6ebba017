import { expect, test } from 'vitest';
import { isSavePoint, saveBand } from '../../src/compression/sweep/save-point.ts';

test.each([
  [0, 0, { threshold: 100_000 }, [60_000, 60_000]],
  [90_000, 0, { threshold: 100_000 }, [60_000, 60_000]],
  [40_000, 0, {}, [40_000, 40_000]],
  [-1, 0, { threshold: 100_000 }, [Infinity, Infinity]],
  [70_000, 500_000, { threshold: 100_000 }, [70_000, 90_000]],
  [400_000, 500_000, { window: 200_000 }, [153_000, 153_000]],
])('suggestFrom %i and suggestTo %i under %j give %j', (suggestFrom, suggestTo, limits, band) => {
  expect(saveBand({ suggestFrom, suggestTo }, limits)).toEqual(band);
});

test('inside the band a save is offered only after a commit or the like', () => {
  const after = (command) => [
    { role: 'assistant', text: '', calls: [{ id: 'a', name: 'Bash', input: { command } }], results: [] },
    { role: 'user', text: '', calls: [], results: [{ callId: 'a', text: '', isError: false }] },
  ];
  const isOffered = (tokens, command) => isSavePoint(tokens, [100, 200], after(command));
  expect([isOffered(150, 'git commit -m x'), isOffered(200, 'ls')]).toEqual([true, true]);
  expect([isOffered(150, 'git merge-base a b'), isOffered(50, 'git push')]).toEqual([false, false]);
});
