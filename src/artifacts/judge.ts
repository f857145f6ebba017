import type { Denies } from '../core/events.ts';
import { simpleCommands } from '../shell/commands.ts';
import { commandOf, sessionArtifacts } from './index-log.ts';
import { lineageOf } from './lineage.ts';
import { noteDenied } from './reach.ts';

/** Has the store withhold, from a session, the result of each call that the host's rules now deny. */
export function judgeArtifacts(home: string, session: string, denies: Denies): void {
  const verdicts = { denied: [] as string[], allowed: [] as string[] };
  for (const info of lineageOf(home, session).flatMap((each) => sessionArtifacts(home, each))) {
    const isDenied = !info.isInput && denies({ ...info, commands: () => simpleCommands(commandOf(info)) });
    verdicts[isDenied ? 'denied' : 'allowed'].push(info.id);
  }
  if (verdicts.denied.length + verdicts.allowed.length > 0) noteDenied(home, session, verdicts);
}
