import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { savingSentence } from '../analytics/advice/advice.ts';
import type { Runtime } from '../config/runtime.ts';
import { shortFigure } from '../core/figures.ts';
import { writeAtomically } from '../store/files.ts';
import { cacheFolder } from '../store/layout.ts';
import type { CliContext } from './command.ts';
import { chosenReaders } from './hosts.ts';
import { setSetting, settingsFile } from './settings-file.ts';
import { adviceFor, findSources } from './sources.ts';
import { saysYes } from './stdin.ts';

const HOST = 'claude-code';
const COMMAND = 'spillway settings set longSessions.mode auto';

/**
 * What an install says of the mode `auto`. In a terminal it asks, once, if the user's own sessions show a saving. A
 * user who has chosen a mode is left alone.
 */
export async function offerAuto(context: CliContext, runtime: Runtime, installed: readonly string[]): Promise<string> {
  const { home, settings, userSettings } = runtime;
  if (!installed.includes(HOST) || 'longSessions.mode' in userSettings) return '';
  const asked = join(cacheFolder(home), 'asked-about-auto');
  const mayAsk = [context.stdin, context.stderr].every((stream) => 'isTTY' in stream) && !existsSync(asked);
  const sources = mayAsk && findSources(context, await chosenReaders(context, HOST));
  const advice = sources && (await adviceFor(context, runtime, { sources })).advice.find(({ id }) => id === 'auto');
  const from = shortFigure(settings['longSessions.compactFromTokens']);
  if (!advice)
    return `Long sessions cost less if Claude Code summarises them at ${from} tokens. A summary loses detail, and earlier /rewind points after a resume. To choose that: ${COMMAND}`;
  writeAtomically(asked, '');
  const question = `\n${advice.title}? ${savingSentence(advice)}\nThe catch: ${advice.gives_up}\nTurn it on?`;
  if (!(await saysYes(context, question))) return `Left off. To turn it on later: ${COMMAND}`;
  setSetting(settingsFile(context, false), 'longSessions.mode', 'auto');
  return 'Turned on. To undo that: spillway settings unset longSessions.mode';
}
