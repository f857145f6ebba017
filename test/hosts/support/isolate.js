import { mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { execa } from 'execa';
import { PLUGIN } from '../../support/build-plugin.js';

const STAGE = fileURLToPath(new URL('stage.js', import.meta.url));
const SYSTEM_PATH = '/usr/local/bin:/usr/bin:/bin:/usr/sbin:/sbin';

/**
 * Plays a scenario in an empty environment, with a scratch home, a loopback-only network and its own processes.
 * The file system is not sandboxed. Needs Linux, `unshare` and `ip`.
 *
 * `player` is the URL of a module that exports `play(scenario, stage)`; see stage.js. Whatever it returns comes back
 * here, with the scratch folders, `cli` to run Spillway as the scratch user, and `remove` to delete it all.
 */
export async function playIsolated(player, scenario, { node = process.execPath } = {}) {
  const root = realpathSync(mkdtempSync(join(tmpdir(), 'spillway-host-')));
  const remove = () => rmSync(root, { recursive: true, force: true });
  writeFileSync(join(root, 'scenario.json'), JSON.stringify(scenario));
  const namespaces = [...(process.getuid() === 0 ? [] : ['-r']), '-n', '-p', '-f', '--kill-child', '--mount-proc'];
  const emptyEnvironment = ['env', '-i', `PATH=${dirname(node)}:${SYSTEM_PATH}`];
  const withLoopback = ['sh', '-c', 'ip link set lo up && "$@"; exit $?', 'sh'];
  const stage = [node, STAGE, String(player), root, PLUGIN];
  try {
    await execa('unshare', [...namespaces, ...emptyEnvironment, ...withLoopback, ...stage], { stdin: 'ignore' });
  } catch (error) {
    remove();
    throw error;
  }
  const [home, project] = [join(root, 'home'), join(root, 'project')];
  const options = { cwd: project, env: { HOME: home }, extendEnv: false, stripFinalNewline: false };
  return {
    ...JSON.parse(readFileSync(join(root, 'report.json'), 'utf8')),
    root,
    home,
    project,
    cli: (args) => execa(process.execPath, [join(PLUGIN, 'dist/cli.cjs'), ...args], options),
    remove,
  };
}
