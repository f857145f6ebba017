import { cpSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { ROOT } from '../../../scripts/build-bundles.mjs';
import { PLUGIN } from '../../support/build-plugin.js';
import { sandbox } from '../../support/sandbox.js';

const SHIPPED = ['package.json', '.claude-plugin'];

/** The commit of each earlier release. */
export const RELEASES = { '0.1.0': '54fcd3c', '0.2.0': 'cba3fe5' };
/** A shallow clone, or a copy with no history, has no earlier release to upgrade from. */
export const hasHistory = !(await execa({ cwd: ROOT, reject: false })`git cat-file -e ${RELEASES['0.1.0']}`).failed;

/**
 * A repository as a user would get it, with the bundles of the current source. With `earlier`, a commit of this
 * project, the commit before that holds the release of that time.
 */
export async function release(earlier) {
  const box = sandbox();
  const repository = join(box.root, 'spillway');
  const run = execa({ cwd: repository, env: box.env, extendEnv: false });
  const commit = async () => {
    await run`git add .`;
    await run`git -c user.name=dev -c user.email=dev@example.com commit -m release`;
  };
  await run({ cwd: box.root })`git init -b main spillway`;
  if (earlier) {
    await execa({ cwd: ROOT })`git archive ${earlier} hooks ${SHIPPED}`.pipe`tar -x -C ${repository}`;
    await commit();
    rmSync(join(repository, 'hooks'), { recursive: true });
  }
  for (const name of SHIPPED) cpSync(join(ROOT, name), join(repository, name), { recursive: true });
  cpSync(PLUGIN, join(repository, 'hooks'), { recursive: true });
  await commit();
  return { root: box.root, repository, run };
}
