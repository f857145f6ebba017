import { existsSync, statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import type { AdviceReport } from '../analytics/advice/advice.ts';
import { advise } from '../analytics/advice/advise.ts';
import type { Source } from '../analytics/derived.ts';
import type { Runtime } from '../config/runtime.ts';
import { UserError } from '../core/user-error.ts';
import { findTranscripts, type TranscriptReader } from '../sessions/reader.ts';
import type { CliContext } from './command.ts';
import { chosenHosts, setupContext } from './hosts.ts';
import { withProgress } from './progress.ts';

/** The transcripts at a path that a user named: one file, a host's configuration folder, or any other folder. */
function transcriptsIn(reader: TranscriptReader, path: string): string[] {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats) throw new UserError(`${path}: no such folder or file.`);
  if (stats.isFile()) return [path];
  return reader.find([existsSync(join(path, 'projects')) ? join(path, 'projects') : path]);
}

/** The transcripts to replay: those at a path that the user named, or else where the hosts keep them. */
export function findSources({ cwd, env }: CliContext, readers: readonly TranscriptReader[], named?: string): Source[] {
  return readers.flatMap((reader) => {
    const paths = named === undefined ? findTranscripts(reader, env) : transcriptsIn(reader, resolve(cwd, named));
    return paths.map((path) => ({ reader, path }));
  });
}

export function noSessionNote(
  { cwd, env }: CliContext,
  readers: readonly TranscriptReader[],
  command: string,
  named?: string,
): string {
  const searched =
    named === undefined ? readers.flatMap((reader) => reader.folders(env)).join(' or ') : resolve(cwd, named);
  const host = readers.length === 1 ? `${readers[0]?.title} ` : '';
  return `No ${host}session was found in ${searched}. Name the folder that holds them: spillway ${command} DIR`;
}

export async function installedHosts(context: CliContext): Promise<string[]> {
  const hosts = await chosenHosts(context, undefined, (setup) => setup.isInstalled(setupContext(context)));
  return hosts.map(({ name }) => name);
}

/** Replays the sources for advice, with a bar on a terminal. */
export async function adviceFor(
  context: CliContext,
  runtime: Runtime,
  request: Omit<Parameters<typeof advise>[1], 'installedIn'>,
): Promise<AdviceReport> {
  const installedIn = await installedHosts(context);
  return withProgress(context.stderr, 'Replaying your sessions', (onProgress) =>
    advise(runtime, { ...request, installedIn, onProgress }),
  );
}
