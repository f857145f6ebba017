import { existsSync } from 'node:fs';
import { customAlphabet } from 'nanoid/non-secure';
import type { Runtime } from '../config/runtime.ts';
import type { Origin } from '../core/events.ts';
import { clipped, linesOf } from '../core/lines.ts';
import { isSecretSource, type MaskedText, maskOutput, maskSecrets } from '../rules/secrets.ts';
import { writeAtomically } from '../store/files.ts';
import { artifactPath } from '../store/layout.ts';
import { type ArtifactInfo, indexArtifact } from './index-log.ts';
import { isKnownSession, noteSession } from './session-life.ts';

const MAX_SUBJECT_CHARS = 500;
const MAX_KEY_LINE_CHARS = 200;
/** A file is written in parts of this size, so that a huge output is not held several times over. */
const PART_CHARS = 50_000;
const HERE_DOCUMENT = /(?<!<)<<-? ?(['"]?)(\w+)\1/;

/** What the caller knows of a text. `subject` is what was run or read, and `summary` holds key lines of the text. */
export type About = Pick<ArtifactInfo, 'tool' | 'subject' | 'rule'> &
  Partial<Pick<ArtifactInfo, 'id' | 'summary' | 'exitCode' | 'partial' | 'isInput' | 'print'>>;

// Ids name files that only their owner can read, so they need to be unique, not secret.
const randomId = customAlphabet('0123456789abcdefghijklmnopqrstuvwxyz', 8);

export function newArtifactId(home: string): string {
  const id = randomId();
  return existsSync(artifactPath(home, id)) ? newArtifactId(home) : id;
}

export function storedSubject(subject: string, runtime: Runtime): string {
  return clipped(maskSecrets(subject, runtime).text, MAX_SUBJECT_CHARS);
}

function withoutHereDocuments(command: string): string {
  const lines = command.split('\n');
  const lastAt = new Map(lines.map((line, at) => [line.trim(), at]));
  let end: string | undefined;
  const kept = lines.flatMap((line, at) => {
    const wasInside = end !== undefined;
    const [opening = '', , word = ''] = (!wasInside && HERE_DOCUMENT.exec(line)) || [];
    if (line.trim() === end) end = undefined;
    else if (opening && (lastAt.get(word) ?? 0) > at) end = word;
    return wasInside ? [] : end ? line.replace(opening, '') : line;
  });
  return kept.join('\n');
}

function wholeCommand(subject: string, runtime: Runtime): string | undefined {
  const isOtherToolsInput = subject.startsWith('{"');
  if (isOtherToolsInput || subject === clipped(subject, MAX_SUBJECT_CHARS)) return undefined;
  return maskSecrets(withoutHereDocuments(subject), runtime).text;
}

function lineCount(text: string): number {
  let count = 0;
  for (let start = 0; start < text.length; count++) start = text.indexOf('\n', start) + 1 || text.length;
  return count;
}

/** The lines come first, so that line N of the output is line N of the file for an agent that has only a read tool. */
function* fileParts(text: string, info: ArtifactInfo): Generator<string> {
  const ending = `\n],${JSON.stringify({ finalNewline: text.endsWith('\n'), ...info }).slice(1)}\n`;
  let start = 0;
  do {
    const end = text.indexOf('\n', start + PART_CHARS) + 1 || text.length;
    // Indented, the array comes with one line to a member, in a single native pass.
    const members = JSON.stringify(linesOf(text.slice(start, end)), null, 1).slice('[\n '.length, -'\n]'.length);
    yield `${start === 0 ? '{"lines":[' : ',\n '}${members}${end === text.length ? ending : ''}`;
    start = end;
  } while (start < text.length);
}

/** The one way into the store. It masks the text and all that describes it, and throws if they cannot be written. */
export function storeText(runtime: Runtime, origin: Origin, about: About, given: string | MaskedText): ArtifactInfo {
  const { home, project, now } = runtime;
  const { host, session, agent } = origin;
  const isSecret = isSecretSource(about.subject, runtime);
  const plain = typeof given === 'string' ? given : given.text;
  const { text, count } = typeof given === 'string' || isSecret ? maskOutput(about.subject, plain, runtime) : given;
  const keyLines = isSecret ? [] : (about.summary ?? []);
  const info: ArtifactInfo = {
    version: 1,
    ...about,
    id: about.id ?? newArtifactId(home),
    at: now(),
    host,
    session,
    agent,
    project: project.key,
    subject: storedSubject(about.subject, runtime),
    command: wholeCommand(about.subject, runtime),
    summary: keyLines.map((line) => clipped(maskSecrets(line, runtime).text, MAX_KEY_LINE_CHARS)),
    partial: isSecret ? 'all of it is masked, as the call may print a secret' : about.partial,
    masked: count || (isSecret ? 1 : undefined),
    lineCount: lineCount(text),
    chars: text.length,
  };
  if (!agent && !isKnownSession(home, session)) noteSession(home, origin);
  writeAtomically(artifactPath(home, info.id), fileParts(text, info));
  indexArtifact(home, info);
  return info;
}
