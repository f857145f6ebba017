import { existsSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import type { HostSetup } from '../../core/host.ts';
import { sweptHostSetup } from '../kit/copied-plugin.ts';
import { agentFolder } from './transcript.ts';

const MARK = '// Written by `spillway install pi`.';

export const setup: HostSetup = {
  // Other programs are called `pi` too, so the PATH says nothing.
  isPresent: ({ env }) => existsSync(agentFolder(env)),
  ...sweptHostSetup({
    name: 'pi',
    // pi loads the index of every folder in its extensions folder.
    paths(env) {
      const place = join(agentFolder(env), 'extensions', 'spillway');
      // All of `.pi/agent/extensions/spillway`, or the last two where the user has moved the agent's folder.
      const folders = basename(dirname(agentFolder(env))) === '.pi' ? 4 : 2;
      return { place, script: join(place, 'index.js'), copy: join(place, 'plugin.mjs'), folders };
    },
    mark: MARK,
    loader: `${MARK}\nimport plugin from './plugin.mjs';\n\nexport default plugin.extend;\n`,
    works: 'notes at a compaction',
    judges: 'other extensions may judge',
  }),
};
