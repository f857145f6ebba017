import type { Write } from '../../core/write-guard.ts';

type Input = Record<string, unknown>;

const PATH_FIELDS = ['file_path', 'filePath', 'path', 'notebook_path'];
const NEW_FIELDS = ['content', 'new_string', 'newString', 'newText', 'new_source', 'file_text', 'new_str'];
const OLD_FIELDS = ['old_string', 'oldString', 'oldText', 'old_str'];
const SCRIPT_FIELDS = ['command', 'patchText', 'input'];

function joined(inputs: readonly (Input | null | undefined)[], fields: readonly string[]): string {
  const values = inputs.flatMap((input) => fields.map((field) => input?.[field]));
  return values.filter((value) => typeof value === 'string').join('\n');
}

function patchWrite(patch: string): Write {
  const lines = (start: RegExp): string => patch.match(start)?.join('\n') ?? '';
  return { via: 'file', path: lines(/^\*\*\* .*/gm), text: lines(/^\+.*/gm), replaced: lines(/^-.*/gm) };
}

/** The input of any host's write, edit, patch or shell tool. They differ only in the names of their fields. */
export function writeOfInput(input: Input): Write {
  const script = joined([input], SCRIPT_FIELDS);
  if (script.trimStart().startsWith('*** Begin Patch')) return patchWrite(script);
  if (script) return { via: 'shell', text: script };
  const edits = [input, ...(Array.isArray(input.edits) ? input.edits : [])];
  return {
    via: 'file',
    path: joined([input], PATH_FIELDS),
    text: joined(edits, NEW_FIELDS),
    replaced: joined(edits, OLD_FIELDS),
  };
}
