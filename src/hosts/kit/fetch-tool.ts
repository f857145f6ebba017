// The tool that gets hidden text back. Every word of its description and schema is in every request.

const TEXT = { type: 'string' };

/** On a host that lets a plugin choose the whole name. */
export const FETCH_NAME = 'spillway_fetch';

export const FETCH_DESCRIPTION =
  'Get the text behind a [spillway ID: …] note: all of it, lines "A-B", the lines that match grep, or one failure or one file’s hunks by name. fold drops a log’s noise. With query and no id, search everything stored.';

export const FETCH_SCHEMA = {
  type: 'object',
  properties: {
    id: TEXT,
    lines: TEXT,
    grep: TEXT,
    failure: TEXT,
    file: TEXT,
    fold: { type: 'boolean' },
    query: TEXT,
  },
};

export const FETCH_FAILED = 'Spillway could not answer. `spillway doctor` says why.';
