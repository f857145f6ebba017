import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

/** An empty store that goes when the benchmark ends. */
export function scratchHome() {
  const home = mkdtempSync(join(tmpdir(), 'spillway-bench-'));
  process.on('exit', () => rmSync(home, { recursive: true, force: true }));
  return home;
}
