import { basename } from 'node:path';
import type { Runtime } from '../../config/runtime.ts';
import type { Origin } from '../../core/events.ts';
import { UserError } from '../../core/user-error.ts';
import { transcriptFiles } from '../../hosts/claude-code/transcript-files.ts';

/** The session that a command is about: the one named, or the one whose shell runs it. */
export function locateSession({ env, cwd }: Runtime, named: string | undefined): Origin {
  const session = named || env.CLAUDE_CODE_SESSION_ID;
  if (!session) throw new UserError('Name the session with --session ID. `spillway session list` shows the ids.');
  const transcript = transcriptFiles(env).find((path) => basename(path) === `${session}.jsonl`);
  return { host: transcript ? 'claude-code' : 'cli', session, cwd, transcript };
}
