import { DAY_MS, MINUTE_MS } from '../../core/time.ts';
import type { SessionRuntime } from '../../sessions/reader.ts';
import { usageHistory } from '../usage/history.ts';
import type { Request } from '../usage/request.ts';
import { type UsageWindow, WINDOW_MS, windowsOf } from '../usage/windows.ts';
import { type HostWindow, readHostWindow } from './host-window.ts';

const RECENT_MS = 7 * DAY_MS;

export interface CurrentWindow {
  /** Absent when the next message will open a fresh one. */
  open?: UsageWindow;
  /** The host's last figures, with the window they describe, which may have closed. */
  host?: HostWindow & { window: UsageWindow };
  /** The last week's requests, or more. */
  recent: Request[];
}

/** Only input and output count towards the window. */
export function billableTokens(requests: readonly Request[]): number {
  return requests.reduce((sum, { input, output }) => sum + input + output, 0);
}

/** Never 0, which means that no window is open. */
export function minutesUntil(end: number, now: number): number {
  return Math.max(1, Math.ceil((end - now) / MINUTE_MS));
}

/** Each window starts where the last one ended, so the chain has to be followed from a break in the work. */
function requestsFromABreak(runtime: SessionRuntime, now: number): Request[] {
  const since = now - RECENT_MS;
  const { requests } = usageHistory(runtime, { since });
  const hasBreak = requests.some(({ at }, index) => at - (requests[index - 1]?.at ?? since) >= WINDOW_MS);
  return hasBreak || requests.length === 0 ? requests : usageHistory(runtime).requests;
}

export function currentWindow(runtime: SessionRuntime): CurrentWindow {
  const now = runtime.now();
  const recent = requestsFromABreak(runtime, now);
  const isOpen = ({ start, end }: UsageWindow): boolean => start <= now && now < end;
  const reading = readHostWindow(runtime);
  if (!reading || reading.at < now - RECENT_MS) return { open: windowsOf(recent).find(isOpen), recent };
  const [start, end] = [reading.resetsAt - WINDOW_MS, reading.resetsAt];
  const window = { start, end, requests: recent.filter(({ at }) => at >= start && at < end) };
  return { open: now < end ? window : windowsOf(recent, end).find(isOpen), host: { ...reading, window }, recent };
}
