import type { Runtime } from '../config/runtime.ts';
import type { SessionRuntime, TranscriptReader } from '../sessions/reader.ts';
import { reader as claudeCode } from './claude-code/transcript.ts';

export const READERS: readonly TranscriptReader[] = [claudeCode];

/** Gives the features the reader of one host's transcripts. */
export function withReader(runtime: Runtime, host: string = claudeCode.host): SessionRuntime {
  return { ...runtime, reader: READERS.find((reader) => reader.host === host) };
}
