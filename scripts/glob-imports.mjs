import { readdirSync, readFileSync } from 'node:fs';
import { dirname, resolve } from 'node:path';

const GLOB_CALL = /import\.meta\.glob(?:<[^(]*>)?\(\s*'([^'*]+)\*\.json',\s*\{\s*eager: true,?\s*\},?\s*\)/g;

/** Gives esbuild vitest's `import.meta.glob` for a folder of JSON, so that a new rule needs no table row. */
export const globImports = {
  name: 'glob-imports',
  setup(build) {
    build.onLoad({ filter: /[\\/]src[\\/].*\.ts$/ }, ({ path }) => {
      const imports = [];
      const contents = readFileSync(path, 'utf8').replace(GLOB_CALL, (_call, folder) => {
        const files = readdirSync(resolve(dirname(path), folder)).filter((file) => file.endsWith('.json'));
        const members = files.sort().map((file) => {
          const name = `globbed${imports.length}`;
          imports.push(`import ${name} from '${folder}${file}';`);
          return `'${folder}${file}': { default: ${name} }`;
        });
        return `{ ${members.join(', ')} }`;
      });
      return { contents: `${imports.join('')}${contents}`, loader: 'ts' };
    });
  },
};
