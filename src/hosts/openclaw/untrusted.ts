import { basename } from 'node:path';
import { readArtifact } from '../../artifacts/artifact-file.ts';
import { sessionArtifacts } from '../../artifacts/index-log.ts';
import { artifactPath } from '../../store/layout.ts';

const MARKED =
  /^([\s\S]*?<<<EXTERNAL_UNTRUSTED_CONTENT id="(\w+)">>>\n[\s\S]*?\n---\n)([\s\S]*)(\n<<<END_EXTERNAL_UNTRUSTED_CONTENT id="\2">>>[\s\S]*)$/;

/** Takes apart text that OpenClaw has marked as untrusted. `opening` has its warning, and `closing` any later note. */
export function splitAtMarkers(text: string): { opening: string; body: string; closing: string } | undefined {
  const [, opening, , body, closing] = MARKED.exec(text) ?? [];
  return opening && body !== undefined && closing ? { opening, body, closing } : undefined;
}

/** Marks text as OpenClaw marks a fetched page. The id is new each time, so that the text cannot hold the end marker. */
export function marked(text: string): string {
  const id = crypto.randomUUID().replaceAll('-', '').slice(-16);
  return `<<<EXTERNAL_UNTRUSTED_CONTENT id="${id}">>>\nSource: Web Fetch\n---\n${text}\n<<<END_EXTERNAL_UNTRUSTED_CONTENT id="${id}">>>`;
}

export function isStoredPage(path: string, home: string): boolean {
  const id = basename(path, '.json');
  return path === artifactPath(home, id) && readArtifact(home, id)?.tool === 'web_fetch';
}

/** Whether text that we add to a prompt recalls lines of a fetched page. */
export function quotesStoredPage(text: string, home: string, session: string): boolean {
  return sessionArtifacts(home, session).some(({ id, tool }) => tool === 'web_fetch' && text.includes(id));
}
