import { existsSync, statSync } from 'node:fs';
import { basename, join } from 'node:path';
import * as z from 'zod/mini';
import { parseRecord } from '../../store/files.ts';
import { readSlice } from '../../store/output-file.ts';
import { codexFolder } from './hook-files.ts';

/** Codex records 64 KB of each output, so this holds a call and a dozen that ran beside it. */
const TAIL_BYTES = 1_000_000;
const HEAD_BYTES = 2000;

/** Codex may archive a session's record or compress it. Under `--ephemeral` there is none. */
export function placesOfRecord(transcript: string | undefined, env: NodeJS.ProcessEnv): string[] {
  const places = transcript ? [transcript, join(codexFolder(env), 'archived_sessions', basename(transcript))] : [];
  return places.flatMap((path) => [path, `${path}.zst`]);
}

export function forkedFrom(transcript: string | undefined): string | undefined {
  const head = transcript && existsSync(transcript) ? readSlice(transcript, 0, HEAD_BYTES) : '';
  return /"forked_from_id":"([\w-]+)"/.exec(head)?.[1];
}

export interface RecordedCommand {
  /** Whether the model made the call itself. In code mode a script did, and no hook can change what it gets. */
  direct: boolean;
  exitCode: number;
  output: string;
}

/** A hook is told neither a command's status nor who called it, but the session's record holds both by then. */
export function recordedCommand(transcript: string, callId: string): RecordedCommand | undefined {
  const stats = statSync(transcript, { throwIfNoEntry: false });
  if (!stats?.isFile()) return undefined;
  const rows = readSlice(transcript, Math.max(0, stats.size - TAIL_BYTES), TAIL_BYTES)
    .split('\n')
    .filter((row) => row.includes(JSON.stringify(callId)));
  const item = z.object({ id: z.literal(callId), exit_code: z.number(), aggregated_output: z.string() });
  const completion = z.object({ payload: z.object({ item }) });
  const call = z.object({ payload: z.object({ type: z.literal('function_call'), call_id: z.literal(callId) }) });
  const completed = rows.flatMap((row) => parseRecord(row, completion) ?? []).at(-1)?.payload.item;
  if (!completed) return undefined;
  const direct = rows.some((row) => parseRecord(row, call));
  return { direct, exitCode: completed.exit_code, output: completed.aggregated_output };
}
