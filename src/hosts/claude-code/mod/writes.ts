import { challengeWrite } from '../../../core/write-guard.ts';
import { writeOfInput } from '../../kit/tool-writes.ts';
import { session } from './bridge.ts';
import type { ToolCall } from './engine.ts';

const WRITING_TOOLS = ['Write', 'Edit', 'MultiEdit', 'NotebookEdit', 'Bash', 'PowerShell'];

const challenged = new Set<string>();

/** Why this call should not run as it is: it would write a mask or a stub into a file. A repeat goes through. */
export function objectionToWrite(call: ToolCall): string | undefined {
  if (!session.config?.settings.enabled || !WRITING_TOOLS.includes(call.tool)) return undefined;
  const challenge = challengeWrite(writeOfInput(call));
  if (!challenge || challenged.has(challenge.key)) return undefined;
  challenged.add(challenge.key);
  return challenge.reason;
}
