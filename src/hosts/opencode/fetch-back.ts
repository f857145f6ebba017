import { rmSync } from 'node:fs';
import { basename, join } from 'node:path';
import { type Artifact, readArtifact, textOf } from '../../artifacts/artifact-file.ts';
import type { Runtime } from '../../config/runtime.ts';
import { namesIn, writeAtomically } from '../../store/files.ts';
import { artifactPath } from '../../store/layout.ts';
import { toolOutputFolder } from './folders.ts';

// opencode asks before it reads outside the project. Rather than open our store to its tools, we put the one artifact
// that is asked for in its own folder for full outputs, and point the call there. Every session may read that folder, so
// a copy lasts only until the turn ends.

const COPY_NAME = /^tool_spillway_(\w+)$/;
const CUT_LINE = /^(\d+): .*\.\.\. \(line truncated to \d+ chars\)$/gm;
/** What opencode sends of one result. */
const MAX_RESULT_CHARS = 51_200;

/** The argument in which each tool names the file that it reads. */
export const PATH_ARGUMENTS: Partial<Record<string, string>> = { read: 'filePath', grep: 'path' };

/** Copies the artifact at `path` to where the agent may read it. Any other file gives undefined. */
export function readableCopy(path: string, { home, env }: Runtime): string | undefined {
  const id = basename(path, '.json');
  const artifact = path === artifactPath(home, id) ? readArtifact(home, id) : undefined;
  if (!artifact) return undefined;
  const copy = join(toolOutputFolder(env), `tool_spillway_${id}`);
  writeAtomically(copy, textOf(artifact));
  return copy;
}

export function idOfCopy(path: string): string | undefined {
  return COPY_NAME.exec(basename(path))?.[1];
}

export function removeCopies(env: NodeJS.ProcessEnv): void {
  for (const name of namesIn(toolOutputFolder(env)).filter(idOfCopy))
    rmSync(join(toolOutputFolder(env), name), { force: true });
}

/** opencode's read cuts each line at 2,000 characters, which would put the rest of a long one out of reach. */
export function withWholeLines(output: string, artifact: Artifact): string {
  let room = MAX_RESULT_CHARS - output.length;
  return output.replace(CUT_LINE, (cut, number: string) => {
    const whole = `${number}: ${artifact.lines[Number(number) - 1]}`;
    if (whole.length - cut.length > room) return `${cut} [all of it: spillway show ${artifact.id} --lines ${number}]`;
    room -= whole.length - cut.length;
    return whole;
  });
}
