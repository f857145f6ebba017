import { DAY_MS, dayOf } from '../../core/time.ts';
import { messageOf } from '../../core/user-error.ts';
import { addRequest, type RequestSet } from '../../sessions/request-set.ts';
import { type Bookmarks, readBookmarks, saveBookmarks } from './bookmarks.ts';
import { appendToHistory, historyFolder, loggedDays, readLoggedDay } from './history-log.ts';
import type { Request } from './request.ts';

/** The history of one transcript folder. Days are read when first needed. Where it cannot be stored, it works in memory. */
export interface OpenHistory {
  bookmarks: Bookmarks;
  /** Logs the records that are news, and counts the requests that were not known at all. */
  add(requests: readonly Request[]): number;
  saveBookmarks(): void;
  /** At least everything from `since` on. */
  load(since: number): RequestSet<Request>;
  /** The first failure to read or write the store. */
  fault?: string;
}

export function openHistory(home: string, transcriptFolder: string): OpenHistory {
  const folder = historyFolder(home, transcriptFolder);
  const known: RequestSet<Request> = new Map();
  const loadedDays = new Set<number>();
  let fault: string | undefined;

  function attempt<Value>(step: () => Value): Value | undefined {
    try {
      return step();
    } catch (error) {
      fault ??= messageOf(error);
      return undefined;
    }
  }

  function loadDayAt(at: number): void {
    const dayNumber = Math.floor(at / DAY_MS);
    if (loadedDays.has(dayNumber)) return;
    loadedDays.add(dayNumber);
    for (const request of attempt(() => readLoggedDay(folder, dayOf(at))) ?? []) addRequest(known, request);
  }

  const bookmarks = attempt(() => readBookmarks(home, folder)) ?? {};
  return {
    bookmarks,
    add(requests) {
      for (const { at } of requests) loadDayAt(at);
      const outcomes = requests.map((request) => addRequest(known, request));
      const news = requests.filter((_request, place) => outcomes[place] !== 'known');
      attempt(() => appendToHistory(folder, news));
      return outcomes.filter((outcome) => outcome === 'new').length;
    },
    saveBookmarks() {
      if (!fault) attempt(() => saveBookmarks(home, folder, bookmarks));
    },
    load(since) {
      // A reply can straddle midnight, and then its final record may be in either day.
      const starts = (attempt(() => loggedDays(folder)) ?? []).map((day) => Date.parse(day));
      for (const start of starts) if (start > since - 2 * DAY_MS) loadDayAt(start);
      return known;
    },
    get fault() {
      return fault;
    },
  };
}
