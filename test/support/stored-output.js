import { newArtifactId, readArtifact, saveArtifact } from '../../src/artifacts/artifact-file.ts';

/** Puts an output in a sandbox's store, as a tool hook would, and gives the artifact. */
export function storeOutput(box, text, details = {}) {
  const { id } = saveArtifact(
    box.home,
    {
      id: newArtifactId(box.home),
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
