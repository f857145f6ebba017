import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { PassThrough, Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
import { runInThisContext } from 'node:vm';
import { PLUGIN } from './build-plugin.js';

// Starting Node and compiling the bundle is most of what a command costs. Here each bundle is compiled once and run
// anew for every command, so no command sees the variables of an earlier one.

const DIST = join(PLUGIN, 'dist');
const requireBuiltIn = createRequire(import.meta.url);
const compiled = new Map();
let lastRun = Promise.resolve();

function load(file, ownProcess, modules = new Map()) {
  if (modules.has(file)) return modules.get(file).exports;
  if (!compiled.has(file)) {
    const source = readFileSync(file, 'utf8').replace(/^#!.*/, '');
    compiled.set(
      file,
      runInThisContext(`(function (module, exports, require, __dirname, process) {${source}\n})`, file),
    );
  }
  const module = { exports: {} };
  modules.set(file, module);
  const require = (name) =>
    name.startsWith('./') ? load(join(DIST, name), ownProcess, modules) : requireBuiltIn(name);
  compiled.get(file)(module, module.exports, require, dirname(file), ownProcess);
  return module.exports;
}

/** Changes the real environment and folder, which Node itself reads and children inherit. Gives those it replaced. */
function enter({ cwd, env }) {
  const before = { cwd: process.cwd(), env: { ...process.env } };
  process.chdir(cwd);
  for (const name of Object.keys(before.env)) delete process.env[name];
  for (const [name, value] of Object.entries(env)) if (value !== undefined) process.env[name] = value;
  return before;
}

async function run(args, { input, ...place }) {
  const file = join(DIST, 'cli.cjs');
  const [stdin, stdout, stderr] = [
    Readable.from([Buffer.from(input)], { objectMode: false }),
    new PassThrough(),
    new PassThrough(),
  ];
  const printed = Promise.all([text(stdout), text(stderr)]);
  const before = enter(place);
  const exitCode = await new Promise((set) => {
    const own = Object.getOwnPropertyDescriptors({ argv: [process.execPath, file, ...args], stdin, stdout, stderr });
    load(file, Object.create(process, { ...own, exitCode: { set } }));
  }).finally(() => enter(before));
  for (const stream of [stdout, stderr]) stream.end();
  const [out, err] = await printed;
  return { exitCode, failed: exitCode !== 0, stdout: out, stderr: err };
}

/** Runs the built CLI with `cwd`, `env` and `input`, one command at a time. */
export function cliInProcess(args, options) {
  const result = lastRun.then(() => run(args, options));
  lastRun = result.catch(() => {});
  return result;
}
