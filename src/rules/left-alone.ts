import type { Settings } from '../config/schema.ts';
import { printingPipelines } from '../shell/printing-pipelines.ts';
import { unwrappedForms } from './output-steps.ts';

/** Claude Code asks before a read-only command that has a comment, so an `echo` in front says the same. */
const WHOLE_PLEASE = /(?:^|\s)# ?spillway: ?whole[ \t\r]*$|^\s*echo ["']?spillway:whole\b/m;

function namesTool(entry: string, toolName: string): boolean {
  return entry.endsWith('*') ? toolName.startsWith(entry.slice(0, -1)) : toolName === entry;
}

function namesCommand(entry: string, form: string): boolean {
  return entry.endsWith('*') ? form.startsWith(entry.slice(0, -1)) : `${form} `.startsWith(`${entry} `);
}

/** Whether the user's `leaveAlone` list, or a mark in the command itself, asks for this call's output as it is. */
export function isLeftAlone(toolName: string, command: string | undefined, { leaveAlone }: Settings): boolean {
  const entries = leaveAlone.map((entry) => entry.trim().replace(/\s+/g, ' ')).filter(Boolean);
  if (entries.some((entry) => namesTool(entry, toolName))) return true;
  if (command === undefined) return false;
  if (WHOLE_PLEASE.test(command)) return true;
  const forms = entries.length > 0 ? printingPipelines(command).flat().flatMap(unwrappedForms) : [];
  return forms.some((form) => entries.some((entry) => namesCommand(entry, form)));
}
