import { Option } from 'clipanion';
import { type TaskKind, taskKind } from '../analytics/budget/task-kinds.ts';
import { ReportCommand } from './command.ts';

/** A command about one kind of task. */
export abstract class TaskCommand extends ReportCommand {
  category = Option.String('-c,--category', '', { description: 'Such as code.' });
  subcategory = Option.String('-s,--subcategory', '', { description: 'Such as bug_fix.' });

  protected taskKind(): TaskKind {
    return taskKind(this.category, this.subcategory);
  }
}
