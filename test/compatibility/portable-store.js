import { readdirSync, readFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { fileURLToPath } from 'node:url';
import { onTestFinished, vi } from 'vitest';
import { fileNameFor } from '../../src/store/layout.ts';
import { sandbox } from '../support/sandbox.js';

export function frozenSandbox() {
  const clock = fileURLToPath(new URL('fixed-clock.cjs', import.meta.url));
  const stopped = vi.spyOn(Date, 'now').mockReturnValue(Date.UTC(2026, 11, 1, 12));
  onTestFinished(() => stopped.mockRestore());
  return sandbox({ NODE_OPTIONS: `--require ${JSON.stringify(clock)}`, TZ: 'UTC' });
}

/** A store names projects by their paths, so a checked-in one has stand-ins for those of the sandbox. */
const standIns = (box) => [
  [box.runtime().project.key, 'project-0000000000000000'],
  [fileNameFor(join(box.env.CLAUDE_CONFIG_DIR, 'projects')), 'history-0000000000000000'],
  [box.root, '/home/dev'],
];

function copyStore(box, from, to, swaps) {
  const swapped = (text) => swaps.reduce((result, [was, now]) => result.replaceAll(was, now), text);
  for (const entry of readdirSync(from, { recursive: true, withFileTypes: true }).filter((each) => each.isFile())) {
    const name = relative(from, join(entry.parentPath, entry.name));
    if (!name.startsWith('cache')) box.write(join(to, swapped(name)), swapped(readFileSync(join(from, name), 'utf8')));
  }
}

export const exportStore = (box, folder) => copyStore(box, box.home, folder, standIns(box));
export const importStore = (box, folder) =>
  copyStore(
    box,
    folder,
    box.home,
    standIns(box).map((pair) => pair.toReversed()),
  );
