import { Command, Option } from 'clipanion';
import { choiceArgument } from '../arguments.ts';
import { GROUPS, SpillwayCommand } from '../command.ts';
import { completionScript, nextWords, SHELLS } from '../completion-scripts.ts';
import { HOST_NAMES } from '../hosts.ts';

export class CompletionCommand extends SpillwayCommand {
  static override paths = [['completion']];
  static override usage = Command.Usage({
    category: GROUPS.setUp,
    description: 'Print a tab-completion script for bash, zsh or fish',
    examples: [
      ['In ~/.bashrc, or in ~/.zshrc after compinit', 'eval "$($0 completion bash)"'],
      ['In config.fish', '$0 completion fish | source'],
    ],
  });

  shell = Option.String({ name: 'shell' });

  async execute(): Promise<void> {
    const values = { install: HOST_NAMES, uninstall: HOST_NAMES, doctor: HOST_NAMES, completion: SHELLS };
    this.print(
      completionScript(choiceArgument('The shell', this.shell, SHELLS), nextWords(this.cli.definitions(), values)),
    );
  }
}
