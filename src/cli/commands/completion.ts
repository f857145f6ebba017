import { type Definition, Option } from 'clipanion';
import { choiceArgument } from '../arguments.ts';
import { SpillwayCommand, usageOf } from '../command.ts';
import { wordsOf } from '../overview.ts';

const SHELLS = ['bash', 'zsh', 'fish'] as const;

/** For each run of command words typed so far, the words that may come next. */
function nextWords(commands: readonly Definition[], extra: Record<string, readonly string[]>): Map<string, string[]> {
  const next = new Map<string, string[]>(Object.entries(extra).map(([typed, words]) => [typed, [...words]]));
  const add = (typed: readonly string[], words: readonly string[]): void => {
    const key = typed.join(' ');
    next.set(key, [...new Set([...(next.get(key) ?? []), ...words])]);
  };
  for (const command of commands) {
    const words = wordsOf(command);
    for (const [at, word] of words.entries()) add(words.slice(0, at), [word]);
    const flags = command.options.flatMap(({ definition }) => definition.match(/--[\w-]+/g) ?? []);
    add(words, [...flags, '--help']);
  }
  return next;
}

/** The longest run first, so that `memory save` is matched before `memory`. */
function cases(next: Map<string, string[]>): [pattern: string, words: string][] {
  return [...next]
    .sort(([a], [b]) => b.length - a.length)
    .map(([typed, words]) => [typed && `${typed} `, words.join(' ')]);
}

function completionScript(shell: (typeof SHELLS)[number], next: Map<string, string[]>): string {
  if (shell === 'fish') {
    return [
      'function __spillway_words',
      '  switch (string join " " -- (commandline -opc)[2..] "" "")',
      ...cases(next).map(([typed, words]) => `    case '${typed}*'\n      printf '%s\\n' ${words}`),
      '  end',
      'end',
      "complete -c spillway -f -a '(__spillway_words)'",
    ].join('\n');
  }
  const arms = cases(next).map(([typed, words]) => `    '${typed}'*) next='${words}' ;;`);
  const [typed, offer, register] =
    shell === 'bash'
      ? [
          '{COMP_WORDS[*]:1:COMP_CWORD-1}',
          'COMPREPLY=($(compgen -W "$next" -- "$2"))',
          'complete -o default -F _spillway spillway',
        ]
      : ['{words[2,CURRENT-1]}', `compadd -- \${=next} || _files`, 'compdef _spillway spillway'];
  return [
    '_spillway() {',
    '  local next',
    `  case "$${typed} " in`,
    ...arms,
    '  esac',
    `  ${offer}`,
    '}',
    register,
  ].join('\n');
}

export class CompletionCommand extends SpillwayCommand {
  static override usage = usageOf('completion', {
    description: 'Print a tab-completion script for bash, zsh or fish',
    examples: [
      ['In ~/.bashrc, or in ~/.zshrc after compinit', 'eval "$($0 completion bash)"'],
      ['In config.fish', '$0 completion fish | source'],
    ],
  });

  shell = Option.String({ name: 'shell' });

  async execute(): Promise<void> {
    const hosts = Object.keys(this.context.hosts);
    const values = { install: hosts, uninstall: hosts, doctor: hosts, completion: SHELLS };
    this.print(
      completionScript(choiceArgument('The shell', this.shell, SHELLS), nextWords(this.cli.definitions(), values)),
    );
  }
}
