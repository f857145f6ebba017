import { Option } from 'clipanion';
import { locateSession } from '../compression/checkpoint/locate-session.ts';
import type { Runtime } from '../config/runtime.ts';
import type { Origin } from '../core/events.ts';
import { SpillwayCommand } from './command.ts';

/** A command that an agent runs about its own session. */
export abstract class SessionCheckpointCommand extends SpillwayCommand {
  session = Option.String('--session', { description: 'The session, if not the one whose shell this is.' });

  protected originIn(runtime: Runtime): Origin {
    return locateSession(runtime, this.session);
  }
}
