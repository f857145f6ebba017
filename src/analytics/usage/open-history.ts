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
  load(since: number): Request[];
  /** The first failure to read or write the store. */
  fault?: string;
}

export function openHistory(home: string, transcriptFolder: string): OpenHistory {
  const folder = historyFolder(home, transcriptFolder);
  const known: RequestSet<Request> = new Map();
  const loadedDays = new Set<string>();

  function attempt<Value>(step: () => Value): Value | undefined {
    try {
      return step();
    } catch (error) {
      history.fault ??= messageOf(error);
      return undefined;
    }
  }

  function loadDay(day: string): void {
    if (loadedDays.has(day)) return;
    loadedDays.add(day);
    for (const request of attempt(() => readLoggedDay(folder, day)) ?? []) addRequest(known, request);
  }

  const history: OpenHistory = {
    bookmarks: {},
    add(requests) {
      for (const { at } of requests) loadDay(dayOf(at));
      const outcomes = requests.map((request) => addRequest(known, request));
      const news = requests.filter((_request, place) => outcomes[place] !== 'known');
      attempt(() => appendToHistory(folder, news));
      return outcomes.filter((outcome) => outcome === 'new').length;
    },
    saveBookmarks() {
      if (!history.fault) attempt(() => saveBookmarks(home, folder, history.bookmarks));
    },
    load(since) {
      // A reply can straddle midnight, and then its final record may be in either day.
      for (const day of attempt(() => loggedDays(folder, since - DAY_MS)) ?? []) loadDay(day);
      return [...known.values()].flat();
    },
  };
  history.bookmarks = attempt(() => readBookmarks(home, folder)) ?? {};
  return history;
}
