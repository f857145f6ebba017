import { dirname } from 'node:path';

/** The `hooks/` folder of this installation. All of the CLI's bundles are in its `dist/`. */
export function pluginRoot(): string {
  return dirname(__dirname);
}
