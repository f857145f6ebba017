import { readdirSync, readFileSync } from 'node:fs';
import { dirname, posix, resolve, sep } from 'node:path';
import picomatch from 'picomatch';

const GLOB_CALL = /import\.meta\.glob(?:<[^(]*>)?\(\s*'([^']+)'(,\s*\{\s*eager: true,?\s*\})?,?\s*\)/g;

function filesMatching(pattern, folder) {
  const base = pattern.slice(0, pattern.lastIndexOf('/', pattern.indexOf('*')) + 1);
  return readdirSync(resolve(folder, base), { recursive: true })
    .map((name) => name.replaceAll(sep, '/'))
    .filter((name) => picomatch.isMatch(name, pattern.slice(base.length)))
    .sort()
    .map((name) => `./${posix.join(base, name)}`);
}

/** Gives esbuild the `import.meta.glob` that vitest has, so that a new rule or command needs no registry entry. */
export const globImports = {
  name: 'glob-imports',
  setup(build) {
    build.onLoad({ filter: /[\\/]src[\\/].*\.ts$/ }, ({ path }) => {
      const imports = [];
      const contents = readFileSync(path, 'utf8').replace(GLOB_CALL, (_call, pattern, eager) => {
        const members = filesMatching(pattern, dirname(path)).map((file) => {
          // A `require` stays in this bundle, and its module is not run until it is called.
          if (!eager) return `'${file}': async () => require('${file}')`;
          const name = `globbed${imports.length}`;
          const isData = file.endsWith('.json');
          imports.push(`import ${isData ? name : `* as ${name}`} from '${file}';`);
          return `'${file}': ${isData ? `{ default: ${name} }` : name}`;
        });
        return `{ ${members.join(', ')} }`;
      });
      return { contents: `${imports.join('')}${contents}`, loader: 'ts' };
    });
  },
};
