import { readArtifact } from '../../src/artifacts/artifact-file.ts';
import { storeText } from '../../src/artifacts/store-text.ts';

/** Stores a text unmasked, with the time, session and project that a test chooses. */
export function saveArtifact(home, { at, project, host, session, agent, transcript, ...about }, text) {
  const runtime = { home, now: () => at, project: { key: project }, settings: { maskSecrets: false } };
  return storeText(runtime, { host, session, agent, transcript }, about, text);
}

/** Puts an output in a sandbox's store, as a tool hook would, and gives the artifact. */
export function storeOutput(box, text, details = {}) {
  const { id } = saveArtifact(
    box.home,
    {
      at: Date.now(),
      host: 'test',
      session: 'session-a',
      project: box.runtime().project.key,
      tool: 'Bash',
      subject: 'make',
      rule: 'general',
      summary: [],
      ...details,
    },
    text,
  );
  return readArtifact(box.home, id);
}

export const numberedLines = (count, lineOf) =>
  Array.from({ length: count }, (_, at) => `${lineOf(at + 1)}\n`).join('');
