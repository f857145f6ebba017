// The tool that gets hidden text back. Every word of its description and schema is in every request.

const TEXT = { type: 'string' };

/** On a host that lets a plugin choose the whole name. */
export const FETCH_NAME = 'spillway_fetch';

export const FETCH_DESCRIPTION =
  'Get the text behind [spillway ID: …] notes (id "a" or "a,b"): all, lines "A-B", lines matching grep, one failure or file’s hunks by name, or JSON values at a JSONPath (path). fold drops a log’s noise. With no id, query finds an earlier call’s result by its command or path, or searches this session’s.';

export const FETCH_SCHEMA = {
  type: 'object',
  properties: {
    id: TEXT,
    lines: TEXT,
    grep: TEXT,
    failure: TEXT,
    file: TEXT,
    path: TEXT,
    fold: { type: 'boolean' },
    query: TEXT,
  },
};

export const FETCH_FAILED = 'Spillway could not answer. `spillway doctor` says why.';
