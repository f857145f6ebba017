import { chmodSync, existsSync, lstatSync, readFileSync, realpathSync, rmSync, statSync } from 'node:fs';
import { createScanner, findNodeAtLocation, type JSONPath, type Node, parseTree, visit } from 'jsonc-parser';
import { parseUserJson, readUserText } from '../../config/user-file.ts';
import { UserError } from '../../core/user-error.ts';
import { writeAtomically } from '../../store/files.ts';

// The library's own `modify` lays out the neighbouring lines afresh, which cannot be undone. These edits only ever
// insert text at the start of an object or list, so taking it out again gives back the very same bytes.

const BYTE_ORDER_MARK = '\uFEFF';
/** What a file starts as when we make it. One that is edited back to this is deleted. */
export const NEW_FILE = '{\n}';

const spliced = (text: string, start: number, end: number, put = ''): string =>
  text.slice(0, start) + put + text.slice(end);

function nodeAt(text: string, path: JSONPath): Node | undefined {
  const root = parseTree(text, [], { allowTrailingComma: true });
  return root && findNodeAtLocation(root, path);
}

function withFirstChild(text: string, path: JSONPath, key: string | undefined, value: unknown): string {
  const type = key === undefined ? 'array' : 'object';
  const parent = nodeAt(text, path);
  if (!parent) return withSetting(text, path, key === undefined ? [value] : { [key]: value });
  if (parent.type !== type) throw new UserError(`${path.join('.') || 'the top level'} must be an ${type}.`);
  const indent = /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  ';
  const lineStart = (text.includes('\r\n') ? '\r\n' : '\n') + indent.repeat(path.length + 1);
  const label = key === undefined ? '' : `${JSON.stringify(key)}: `;
  const child = `\n${label}${JSON.stringify(value, null, indent)}`.replaceAll('\n', lineStart);
  return spliced(text, parent.offset + 1, parent.offset + 1, parent.children?.length ? `${child},` : child);
}

/** Sets one value, making the objects that lead to it. */
export function withSetting(text: string, path: JSONPath, value: unknown): string {
  const node = nodeAt(text, path);
  if (node) return spliced(text, node.offset, node.offset + node.length, JSON.stringify(value));
  return withFirstChild(text, path.slice(0, -1), String(path.at(-1)), value);
}

/** Puts a value first in a list, making the list if need be. */
export function withListItem(text: string, path: JSONPath, value: unknown): string {
  return withFirstChild(text, path, undefined, value);
}

function withoutCommaAfter(text: string, node: Node): string | undefined {
  const scanner = createScanner(text, true);
  scanner.setPosition(node.offset + node.length);
  scanner.scan();
  const at = scanner.getTokenOffset();
  return text[at] === ',' ? spliced(text, at, at + 1) : undefined;
}

function endsLineComment(text: string, offset: number): boolean {
  let found = false;
  visit(text, {
    onComment(start, length) {
      found ||= text.startsWith('//', start) && start < offset && offset <= start + length;
    },
  });
  return found;
}

function withoutChild(text: string, child: Node): string {
  const cut = (from: string): string => {
    const end = from.slice(0, child.offset).trimEnd().length;
    // The line break that ends a comment has to stay.
    const start = endsLineComment(from, end) ? from.indexOf('\n', end) + 1 : end;
    return spliced(from, start, child.offset + child.length);
  };
  const siblings = child.parent?.children ?? [];
  const previous = siblings[siblings.indexOf(child) - 1];
  const withoutOwnComma = withoutCommaAfter(text, child);
  if (withoutOwnComma) return cut(withoutOwnComma);
  return (previous && withoutCommaAfter(cut(text), previous)) ?? cut(text);
}

/**
 * Takes out a setting or a list item, and the objects and lists that were made to hold it. Those are the ones left
 * open over several lines with nothing inside; a `{}` or `[]` was there before, and stays.
 */
export function withoutSetting(text: string, path: JSONPath): string {
  const node = nodeAt(text, path);
  if (!node?.parent) return text;
  const edited = withoutChild(text, node.parent.type === 'property' ? node.parent : node);
  const { offset = 0, length = 0 } = nodeAt(edited, path.slice(0, -1)) ?? {};
  const wasMade = /^[[{]\s*\n\s*[\]}]$/.test(edited.slice(offset, offset + length));
  return wasMade ? withoutSetting(edited, path.slice(0, -1)) : edited;
}

/**
 * Edits a host's JSON settings in place: through a link, with its comments and its mode. A file that cannot be parsed
 * is refused. `edit` is given the text and what it holds, and gives the new text.
 */
export function editSettings(file: string, edit: (text: string, settings: unknown) => string): void {
  const exists = existsSync(file);
  const isLink = lstatSync(file, { throwIfNoEntry: false })?.isSymbolicLink();
  if (isLink && !exists) throw new UserError(`${file}: this is a link to a file that is gone.`);
  const saved = exists ? readUserText(file) : '';
  const settings = parseUserJson(saved, file);
  const text = settings === undefined ? saved + (saved && !saved.endsWith('\n') ? '\n' : '') + NEW_FILE : saved;
  let edited: string;
  try {
    edited = edit(text, settings ?? {});
  } catch (error) {
    throw error instanceof UserError ? new UserError(`${file}: ${error.message}`) : error;
  }
  if (edited === text) return;
  if (!exists) writeAtomically(file, edited);
  else if (edited === NEW_FILE && !isLink) rmSync(file);
  else {
    const mark = readFileSync(file, 'utf8').startsWith(BYTE_ORDER_MARK) ? BYTE_ORDER_MARK : '';
    const { mode } = statSync(file);
    writeAtomically(realpathSync(file), mark + edited, mode);
    // A new file's mode is narrowed by the umask.
    chmodSync(file, mode);
  }
}
