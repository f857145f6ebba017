// Runs inside the namespaces that isolate.js makes: sets the scene, and hands it to a host's player.
import { cpSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { networkInterfaces } from 'node:os';
import { dirname, join } from 'node:path';
import { execa } from 'execa';

const COMMAND_TIMEOUT_MS = 360_000;

if (Object.keys(networkInterfaces()).join() !== 'lo') throw new Error('refusing to run: the network is not loopback');
const [player, root, built] = process.argv.slice(2);
const [home, project, tmp, plugin] = ['home', 'project', 'tmp', 'plugin'].map((name) => join(root, name));
for (const folder of [home, project, tmp]) mkdirSync(folder);
cpSync(built, plugin, { recursive: true });

const places = { root, home, project, plugin };
const filled = (whole, name) => (name in places ? JSON.stringify(places[name]).slice(1, -1) : whole);
const scenario = JSON.parse(readFileSync(join(root, 'scenario.json'), 'utf8').replace(/\{\{(\w+)\}\}/g, filled));

/** Writes text, or any other value as JSON, making the folder first. */
function write(path, content) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, typeof content === 'string' ? content : JSON.stringify(content, null, 2));
}

/** The scratch user's environment. A player may add to it. */
const env = { PATH: process.env.PATH, SHELL: '/bin/bash', LANG: 'C.UTF-8', ...scenario.env, HOME: home, TMPDIR: tmp };

/** Runs a program in the project as the scratch user. It throws on failure, unless `reject` is false. */
async function run(program, args, options) {
  const common = { cwd: project, env, extendEnv: false, stdin: 'ignore', timeout: COMMAND_TIMEOUT_MS };
  const { exitCode, stdout, stderr } = await execa(program, args, { ...common, killSignal: 'SIGKILL', ...options });
  return { exitCode, stdout, stderr };
}

const spillway = (args, options) => run(process.execPath, [join(plugin, 'dist/cli.cjs'), ...args], options);

for (const [name, text] of Object.entries(scenario.files ?? {})) write(join(project, name), text);
const { play } = await import(player);
write(join(root, 'report.json'), await play(scenario, { ...places, env, write, run, spillway }));
// A player may leave a server running, which ends with the namespace.
process.exit();
