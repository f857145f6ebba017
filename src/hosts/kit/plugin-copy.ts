import { lstatSync, readdirSync, readFileSync, rmdirSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Finding } from '../../core/host.ts';

// Hosts are given a copy and not a link, so that moving or deleting this installation cannot break their start.

export const PLUGIN_BUNDLE = join('dist', 'plugin.mjs');

/** Whether the copy that a host loads is the plugin of this installation. */
export function copyFinding(host: string, copy: string, pluginRoot: string): Finding {
  const topic = 'plugin';
  if (readFileSync(copy).equals(readFileSync(join(pluginRoot, PLUGIN_BUNDLE)))) {
    return { level: 'ok', topic, detail: `installed as ${copy}` };
  }
  return { level: 'limited', topic, detail: `${copy} is from another release. Run: spillway install ${host}` };
}

/** Deletes a copy, and the host's folder for plugins if it held nothing else. */
export function removeCopy(copy: string): void {
  rmSync(copy, { recursive: true });
  const folder = dirname(copy);
  if (lstatSync(folder).isDirectory() && readdirSync(folder).length === 0) rmdirSync(folder);
}
