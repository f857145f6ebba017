import { Command, Option } from 'clipanion';
import { UserError } from '../../../core/user-error.ts';
import { MAX_MEMORY_CHARS } from '../../../memory/check-memory.ts';
import { saveMemory } from '../../../memory/save-memory.ts';
import { PRIORITIES } from '../../../memory/store.ts';
import { choiceArgument } from '../../arguments.ts';
import { GROUPS } from '../../command.ts';
import { counted, MemoryCommand, withTokens } from '../../memory-command.ts';
import { readStdin } from '../../stdin.ts';

export class MemorySaveCommand extends MemoryCommand {
  static override paths = [['memory', 'save']];
  static override usage = Command.Usage({
    category: GROUPS.memory,
    description: 'Save a fact for later sessions',
    details:
      'It comes back when a prompt is about it, so put the subject in the key or a tag. A critical one is given to every session.',
    examples: [
      ['A fact', '$0 memory save api-base "Use https://api.example.com/v2" -t api -t urls'],
      ['Content that starts with a dash', '$0 memory save hooks -- "--no-verify is not allowed"'],
      ['A rule, from a file', '$0 memory save deploy-rules -p critical < DEPLOY.md'],
    ],
  });

  key = Option.String({ name: 'KEY' });
  words = Option.Rest({ name: 'CONTENT' });
  tags = Option.Array('-t,--tag', {
    description: 'A word that prompts about it would use. Repeat, or join with commas.',
  });
  priority = Option.String('-p,--priority', { description: 'critical, normal (the default) or archive.' });

  async execute(): Promise<void> {
    const priority = this.priority === undefined ? undefined : choiceArgument('--priority', this.priority, PRIORITIES);
    const tags = this.tags?.flatMap((tag) => tag.split(',')).filter((tag) => tag.trim() !== '');
    const given = { key: this.key, content: await this.content(), tags, priority, scope: this.scope };
    const { memory, replaced, masked } = saveMemory(this.openScoped(), given);
    this.report({ ...withTokens(memory), replaced, masked }, () => {
      const secrets = masked > 0 ? `, with ${counted(masked, 'secret', 'secrets')} masked` : '';
      return `${replaced ? 'Updated' : 'Saved'} memory ${memory.key} (${memory.priority})${secrets}.`;
    });
  }

  private async content(): Promise<string> {
    const typed = this.words.join(' ');
    if (this.words.length > 0 && typed !== '-') return typed;
    const { stdin } = this.context;
    if (typed === '' && 'isTTY' in stdin && stdin.isTTY)
      throw new UserError('Give the content after the key, or pipe it in.');
    const piped = await readStdin(stdin, MAX_MEMORY_CHARS * 4);
    if (piped.includes('\ufffd')) throw new UserError('The input is not UTF-8 text. Save it with the UTF-8 encoding.');
    return piped;
  }
}
