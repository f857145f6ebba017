import { existsSync } from 'node:fs';
import { resolve, sep } from 'node:path';
import { markersIn, openingMarker } from '../../core/marker.ts';
import type { Message, ToolCall } from '../../sessions/message.ts';
import { simpleCommands } from '../../shell/commands.ts';
import { type ToolUse, toolUsesOf } from '../tool-uses.ts';

const SHOWS_FILES = /\b(?:cat|bat|nl|sed|head|tail|awk|Get-Content)\b/;
const ADDED_FILE = /(?<=^\*\*\* Add File: ).+$/gm;

/** A call through which the agent saw or wrote a file's text: one that is now a stub, or one that shows all of it. */
export interface Sight {
  path: string;
  isSwept: boolean;
}

/** The files that a call writes whole. */
function replacedFiles({ kind, path, input, body = '' }: ToolCall): string[] {
  if (kind !== 'edit') return [];
  return path !== undefined && 'content' in input ? [path] : (body.match(ADDED_FILE) ?? []);
}

/** The files that a call shows, in part or whole. */
export function shownFiles({ kind, path, command = '' }: ToolCall): string[] {
  if (kind === 'read' && path) return [path];
  const commands = SHOWS_FILES.test(command) ? simpleCommands(command) : [];
  return commands.flatMap(([program = '', ...words]) => (SHOWS_FILES.test(program) ? words : []));
}

function sightsOf(use: ToolUse): Sight[] {
  const { kind, path, body = '', command = '', isRanged, result } = use;
  const sights = (paths: string[], isSwept: boolean): Sight[] => paths.map((each) => ({ path: each, isSwept }));
  if (kind === 'edit' && result.isError) return [];
  if (kind === 'edit')
    return markersIn(body).some(({ isStub }) => isStub)
      ? sights([...replacedFiles(use), ...(path ? [path] : [])], true)
      : sights(replacedFiles(use), false);
  if (openingMarker(result.text)?.isStub) return sights(shownFiles(use), true);
  const isWhole = kind === 'read' ? !isRanged : /^cat [^|>;&]+$/.test(command);
  return isWhole && !result.isError ? sights(shownFiles(use), false) : [];
}

/** In the order of the conversation, whose calls' ids must each be their own. */
export function sightsIn(messages: readonly Message[]): Sight[] {
  return toolUsesOf(messages).flatMap(sightsOf);
}

/** Whether the agent now knows a file only through a stub. A command may have named it from another folder. */
export function isSweptFile(sights: readonly Sight[], cwd: string, path: string): boolean {
  const file = resolve(cwd, path);
  const names = (sight: Sight): boolean =>
    resolve(cwd, sight.path) === file || (sight.isSwept && file.endsWith(sep + sight.path));
  return sights.findLast(names)?.isSwept === true;
}

/** Why a call must not run yet: it would replace a file whose text the agent no longer has. */
export function objectionToReplacing(sights: readonly Sight[], cwd: string, call: ToolCall): string | undefined {
  const path = replacedFiles(call).find((each) => isSweptFile(sights, cwd, each) && existsSync(resolve(cwd, each)));
  return (
    path &&
    `Not done: the text of ${path} has been swept from your context. Read it again, with no offset or limit, before you replace it.`
  );
}
