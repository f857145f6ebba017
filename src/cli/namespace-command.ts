import { Option } from 'clipanion';
import type { Runtime } from '../config/runtime.ts';
import { UserError } from '../core/user-error.ts';
import { ReportCommand } from './command.ts';

/** A command on memories, skills or summaries, which belong to a namespace. */
export abstract class NamespaceCommand extends ReportCommand {
  namespace = Option.String('--namespace', { description: 'Use this namespace, not the project’s own.' });

  protected openScoped(): Runtime {
    const namespace = this.namespace?.trim();
    if (namespace === '') throw new UserError('--namespace needs a name. Leave it out to use this project’s.');
    return this.openRuntime(namespace === undefined ? {} : { namespace });
  }
}
