/** Past these lengths the client saves a result to a file and sends only a path and the first 2 KB. */
export const HOST_SPILL_CHARS = { shell: 30_000, search: 20_000, mcp: 50_000 } as const;
const HOST_PREVIEW_CHARS = 2000;
const SAVED_NOTICE =
  /^(?:<persisted-output>\n.*? saved to:|Error: result .*? exceeds maximum allowed tokens.*? saved to) (.+?)\.?(?:\n|$)/;
/** Stands in for the path of a file that the client has not named yet; only its length matters. */
const TYPICAL_PATH =
  '/home/user/.claude/projects/-home-user-project/0f8fad5b-d9cb-469f-a165-70867728950e/tool-results/result.txt';

/** What the client sends in place of a result that it saved to a file: the baseline that our preview is measured against. */
export function spilledByHost(text: string, path: string = TYPICAL_PATH): string {
  const size = `${(text.length / 1024).toFixed(1)}KB`;
  const start = text.slice(0, HOST_PREVIEW_CHARS);
  return `<persisted-output>\nOutput too large (${size}). Full output saved to: ${path}\n\nPreview (first 2KB):\n${start}\n...\n</persisted-output>`;
}

/** The file named by the notice that the client sends in place of a result too long, or of too many tokens. */
export function savedFileIn(notice: string): string | undefined {
  return SAVED_NOTICE.exec(notice.slice(0, HOST_PREVIEW_CHARS))?.[1];
}

export function hostViewOf(text: string, spillChars: number): string | undefined {
  return text.length > spillChars ? spilledByHost(text) : undefined;
}

export function numberedByHost(text: string, firstLine: number): string {
  return text
    .split('\n')
    .map((line, at) => `${firstLine + at}\t${line}`)
    .join('\n');
}
