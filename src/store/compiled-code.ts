import { existsSync, readFileSync, statSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { Script } from 'node:vm';
import { writeAtomically } from './files.ts';
import { cacheFolder } from './layout.ts';

// Compiling our bundles is a third of what a hook costs, and Node 20 has no compile cache of its own.

/** V8 trusts the code that it is given, so a file holds it twice, and is used only if the copies agree. */
function storedCode(path: string, stamp: Buffer): Buffer | undefined {
  if (!existsSync(path) || !statSync(path).isFile()) return undefined;
  const stored = readFileSync(path);
  const middle = (stored.length + stamp.length) >> 1;
  const code = stored.subarray(stamp.length, middle);
  return stamp.equals(stored.subarray(0, stamp.length)) && code.equals(stored.subarray(middle)) ? code : undefined;
}

/**
 * Loads the bundles required from now on with the code that an earlier hook compiled, and gives the function that
 * keeps what this one had to compile. It never creates the home.
 */
export function useCompiledCode(home: string): () => void {
  const unsaved: (() => void)[] = [];
  const load = (module: NodeJS.Module, file: string): void => {
    const { size, ctimeMs } = statSync(file);
    const stamp = Buffer.from(`version 1, ${process.version} ${process.arch} ${file} ${size} ${ctimeMs}\n`);
    const path = join(cacheFolder(home), 'code', `${basename(file)}.bin`);
    const cachedData = storedCode(path, stamp);
    const source = `(function (exports, require, module, __filename, __dirname) {${readFileSync(file, 'utf8')}\n})`;
    const script = new Script(source, { filename: file, cachedData });
    script.runInThisContext()(module.exports, module.require.bind(module), module, file, dirname(file));
    if (cachedData && !script.cachedDataRejected) return;
    unsaved.push(() => {
      const code = script.createCachedData();
      writeAtomically(path, Buffer.concat([stamp, code, code]));
    });
  };
  if (existsSync(home)) require.extensions['.cjs'] = load;
  return () => {
    for (const save of unsaved) save();
  };
}
