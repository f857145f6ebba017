import { condaProgram } from './conda.js';

/** A Node that OpenClaw and pi run on: the one running the tests if it will do, or else conda-forge's. */
export async function node24() {
  const [major, minor] = process.versions.node.split('.').map(Number);
  if ((major === 24 && minor >= 16) || (major === 26 && minor >= 1) || major > 26) return process.execPath;
  try {
    return await condaProgram('node-24', 'nodejs>=24.16,<25', 'node');
  } catch (cause) {
    const advice = 'Run the tests under Node 24.16 or a later 24, or put micromamba on PATH so that they can fetch it.';
    throw new Error(`OpenClaw and pi are not tested on Node ${process.versions.node}. ${advice}`, { cause });
  }
}
