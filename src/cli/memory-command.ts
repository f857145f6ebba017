import { Option } from 'clipanion';
import { estimateTokens } from '../core/token-estimate.ts';
import type { Memory } from '../memory/store.ts';
import type { Scope } from '../store/namespace.ts';
import { NamespaceCommand } from './namespace-command.ts';

export function withTokens(memory: Memory): Memory & { tokens: number } {
  return { ...memory, tokens: estimateTokens(memory.content) };
}

export function counted(count: number, one: string, many: string): string {
  return `${count} ${count === 1 ? one : many}`;
}

export function itemCounts({
  memories,
  skills,
  summaries,
}: Record<'memories' | 'skills' | 'summaries', number>): string {
  return `${counted(memories, 'memory', 'memories')}, ${counted(skills, 'skill', 'skills')} and ${counted(summaries, 'summary', 'summaries')}`;
}

export abstract class MemoryCommand extends NamespaceCommand {
  user = Option.Boolean('--user', false, { description: 'Use the memories that every project shares.' });

  protected get scope(): Scope {
    return this.user ? 'user' : 'project';
  }
}
