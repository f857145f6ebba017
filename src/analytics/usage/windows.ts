import { HOUR_MS } from '../../core/time.ts';
import type { Request } from './request.ts';

export const WINDOW_HOURS = 5;
export const WINDOW_MS = WINDOW_HOURS * HOUR_MS;

export interface UsageWindow {
  start: number;
  end: number;
  requests: Request[];
}

/**
 * Guesses the subscription's windows from requests in time order. A window opens on the hour before the first request
 * after the last one closed, so it rolls over during continuous work. None opens before `notBefore`.
 */
export function windowsOf(requests: readonly Request[], notBefore: number = 0): UsageWindow[] {
  const windows: UsageWindow[] = [];
  for (const request of requests) {
    const open = windows.at(-1);
    if (open && request.at < open.end) open.requests.push(request);
    else if (request.at >= notBefore) {
      const start = Math.max(request.at - (request.at % HOUR_MS), open?.end ?? notBefore);
      windows.push({ start, end: start + WINDOW_MS, requests: [request] });
    }
  }
  return windows;
}
