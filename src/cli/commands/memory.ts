import { writeFileSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { Option } from 'clipanion';
import { counted } from '../../core/figures.ts';
import { clipped } from '../../core/lines.ts';
import { dayOf } from '../../core/time.ts';
import { estimateTokens } from '../../core/token-estimate.ts';
import { UserError } from '../../core/user-error.ts';
import { buildContext } from '../../memory/build-context.ts';
import { exportNamespace } from '../../memory/export-format.ts';
import { importNamespace } from '../../memory/import-namespace.ts';
import { deleteMemory, getMemory, listMemories, noSuchMemory } from '../../memory/memories.ts';
import { MAX_MEMORY_CHARS, saveMemory } from '../../memory/save-memory.ts';
import { type Memory, PRIORITIES } from '../../memory/store.ts';
import { makeFolder, OWNER_ONLY_FILE } from '../../store/files.ts';
import type { Scope } from '../../store/namespace.ts';
import { choiceArgument, wholeArgument } from '../arguments.ts';
import { NamespaceCommand, usageOf } from '../command.ts';
import { hasInput, isTerminal, readStdin, saysYes } from '../stdin.ts';
import { table } from '../table.ts';

function withTokens(memory: Memory): Memory & { tokens: number } {
  return { ...memory, tokens: estimateTokens(memory.content) };
}

function itemCounts({ memories, skills, summaries }: Record<'memories' | 'skills' | 'summaries', number>): string {
  return `${counted(memories, 'memory', 'memories')}, ${counted(skills, 'skill')} and ${counted(summaries, 'summary', 'summaries')}`;
}

abstract class MemoryCommand extends NamespaceCommand {
  user = Option.Boolean('--user', false, { description: 'Use the memories that every project shares.' });

  protected get scope(): Scope {
    return this.user ? 'user' : 'project';
  }
}

export class MemorySaveCommand extends MemoryCommand {
  static override usage = usageOf('memory save', {
    description: 'Save a fact for later sessions',
    details: `
      It comes back when a prompt is about it, so put the subject in the key or a tag. A critical one is given to
      every session.

      Saving a key again replaces its content, and keeps its tags and priority unless you give them. A key has up to
      128 characters, and letter case counts. A memory has up to 200,000 characters and 32 tags. Secrets are masked.
    `,
    examples: [
      ['With a key made from its first words', '$0 memory save "Use uv, not pip"'],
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
    const given = { ...(await this.keyAndContent()), tags, priority, scope: this.scope };
    const { memory, replaced, masked } = saveMemory(this.runtime, given);
    this.report({ ...withTokens(memory), replaced, masked }, () => {
      const secrets = masked > 0 ? `, with ${counted(masked, 'secret')} masked` : '';
      return `${replaced ? 'Updated' : 'Saved'} memory ${memory.key} (${memory.priority})${secrets}.`;
    });
  }

  /** One argument is the key of what is piped in. With nothing piped in, a phrase is the content. */
  private async keyAndContent(): Promise<{ key?: string; content: string }> {
    const { key, context } = this;
    const typed = this.words.join(' ');
    if (this.words.length > 0 && typed !== '-') return { key, content: typed };
    const isPhrase = typed === '' && /\s|[\u0e00-\u0eff\u3000-\u9fff]/.test(key.trim());
    if (isPhrase && !(await hasInput(context.stdin))) return { content: key };
    if (typed === '' && isTerminal(context.stdin))
      throw new UserError('Give the content after the key, or pipe it in.');
    const content = await readStdin(context.stdin, MAX_MEMORY_CHARS * 4);
    if (content.includes('\ufffd'))
      throw new UserError('The input is not UTF-8 text. Save it with the UTF-8 encoding.');
    return { key, content };
  }
}

export class MemoryGetCommand extends MemoryCommand {
  static override usage = usageOf('memory get', {
    description: 'Print a memory',
    examples: [['With its tags and dates', '$0 memory get api-base --json']],
  });

  key = Option.String({ name: 'KEY' });

  async execute(): Promise<void> {
    const memory = getMemory(this.runtime, this.key, this.user ? 'user' : undefined);
    if (!memory) throw noSuchMemory(this.runtime, this.key);
    this.report(withTokens(memory), () => memory.content);
  }
}

export class MemoryListCommand extends MemoryCommand {
  static override usage = usageOf('memory list', {
    description: 'List this project’s memories and the user-wide ones',
    examples: [['Those about payments', '$0 memory list -q payment']],
  });

  query = Option.String('-q,--query', { description: 'Only those with these words in key, tags or content.' });

  async execute(): Promise<void> {
    const { query } = this;
    const memories = listMemories(this.runtime, { query, scope: this.user ? 'user' : undefined }).map(withTokens);
    this.report(memories, () => {
      if (memories.length === 0 && query) return `No memory has "${clipped(query, 60)}". Leave out -q to see them all.`;
      if (memories.length === 0)
        return 'No memories here yet. Try: spillway memory save tests "Run the tests with make check"';
      const rows = memories.map(({ key, priority, scope, tokens, tags, updatedAt }) => {
        return [key, priority, scope, tokens, clipped(tags.join(', '), 40), dayOf(updatedAt)];
      });
      return table(['key', 'priority', 'scope', 'tokens', 'tags', 'updated'], rows);
    });
  }
}

export class MemoryCleanCommand extends MemoryCommand {
  static override usage = usageOf('memory clean', {
    description: 'Delete the archived memories, or all of them',
    details: 'Skills and summaries stay.',
    examples: [['Start afresh in this project', '$0 memory clean --all']],
  });

  all = Option.Boolean('--all', false, {
    description: 'Delete every memory of the namespace. Asks first on a terminal.',
  });
  yes = Option.Boolean('-y,--yes', false, { description: 'Do not ask.' });

  async execute(): Promise<void> {
    const keys = listMemories(this.runtime, { scope: this.scope })
      .filter(({ priority }) => this.all || priority === 'archive')
      .map(({ key }) => key);
    const amount = `${counted(keys.length, 'memory', 'memories')}${this.all ? '' : ' marked archive'}`;
    const mustAsk = this.all && keys.length > 0 && !this.yes && 'isTTY' in this.context.stdin;
    if (mustAsk && !(await saysYes(this.context, `Delete ${amount} for good?`)))
      throw new UserError('Nothing was deleted.');
    for (const key of keys) deleteMemory(this.runtime, key, this.scope);
    this.report({ deleted: keys }, () => `Deleted ${amount}.`);
  }
}

export class MemoryDeleteCommand extends MemoryCommand {
  static override usage = usageOf('memory delete', {
    description: 'Delete a memory',
    examples: [['One of this project’s', '$0 memory delete api-base']],
  });

  key = Option.String({ name: 'KEY' });

  async execute(): Promise<void> {
    if (!deleteMemory(this.runtime, this.key, this.scope)) throw noSuchMemory(this.runtime, this.key);
    this.report({ deleted: this.key }, () => `Deleted memory ${this.key}.`);
  }
}

export class MemoryExportCommand extends MemoryCommand {
  static override usage = usageOf('memory export', {
    description: 'Write the memories, skills and summaries to a file',
    details: 'With no path, the export is printed.',
    examples: [['Back up this project’s', '$0 memory export backup.json']],
  });

  file = Option.String({ name: 'PATH', required: false });

  async execute(): Promise<void> {
    const exported = exportNamespace(this.runtime, this.scope);
    const text = `${JSON.stringify(exported, null, 2)}\n`;
    if (this.file === undefined || this.file === '-') return this.print(text);
    const path = resolve(this.context.cwd, this.file);
    makeFolder(dirname(path));
    writeFileSync(path, text, { mode: OWNER_ONLY_FILE });
    const { memories, skills, summaries } = exported;
    const counts = { memories: memories.length, skills: skills.length, summaries: summaries.length };
    this.report({ path, ...counts }, () => `Exported ${itemCounts(counts)} to ${path}.`);
  }
}

export class MemoryImportCommand extends MemoryCommand {
  static override usage = usageOf('memory import', {
    description: 'Read a Spillway or TokenSmith export',
    details: `
      Imports all of a file of up to 50 MB, or none of it. Importing twice is harmless, so run it again if it was
      killed. Of several summaries of one session, the latest is kept.
    `,
    examples: [['Restore a backup over what is here', '$0 memory import backup.json --overwrite']],
  });

  file = Option.String({ name: 'PATH' });
  overwrite = Option.Boolean('--overwrite', false, { description: 'Replace items that have the same key.' });

  async execute(): Promise<void> {
    const counts = importNamespace(this.runtime, resolve(this.context.cwd, this.file), this.scope, this.overwrite);
    const hint = this.overwrite ? '' : ' Add --overwrite to replace what is already here.';
    this.report(
      counts,
      () => `Imported ${itemCounts(counts)}.${counts.skipped > 0 ? ` Skipped ${counts.skipped}.${hint}` : ''}`,
    );
  }
}

export class ContextCommand extends NamespaceCommand {
  static override usage = usageOf('context', {
    description: 'Print what is saved about a subject, within a budget',
    details: `
      Ranks memories, skills and summaries by keywords, recency and priority. Unlike a prompt, it also gives archived
      memories, and has no limit other than the budget. A query of up to three words is taken as keywords, and any
      match counts. The budget covers the frame, with a quarter added to the estimate for safety.
    `,
    examples: [
      ['All that is saved about payments', '$0 context payment integration'],
      ['For another program', '$0 context payment --budget 500 --no-summaries --json'],
    ],
  });

  query = Option.Rest({ name: 'QUERY', required: 1 });
  budget = Option.String('--budget', { description: 'The most tokens, frame included (4000).' });
  noMemories = Option.Boolean('--no-memories', { description: 'Leave out memories.' });
  noSkills = Option.Boolean('--no-skills', { description: 'Leave out skills.' });
  noSummaries = Option.Boolean('--no-summaries', { description: 'Leave out summaries.' });

  async execute(): Promise<void> {
    const bundle = buildContext(this.runtime, this.query.join(' '), {
      budget: this.budget === undefined ? undefined : wholeArgument('--budget', this.budget, 1),
      memories: this.noMemories === undefined ? undefined : false,
      skills: this.noSkills === undefined ? undefined : false,
      summaries: this.noSummaries === undefined ? undefined : false,
    });
    const { renderedText, leftOut, budget } = bundle;
    if (this.json || renderedText) this.report(bundle, () => renderedText);
    if (this.json) return;
    // Standard output is only ever the bundle, so that it can be piped into a prompt.
    if (leftOut.length > 0) this.warn(`${leftOut.length} more did not fit in ${budget} tokens. Raise --budget.`);
    else if (!renderedText) this.warn('Nothing saved is about that. See `spillway memory list`.');
  }
}
