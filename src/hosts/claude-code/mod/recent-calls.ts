const MAX_CALLS = 200;

interface RecentCalls<Value> {
  get(callId: string): Value | undefined;
  set(callId: string, value: Value): void;
}

/** Notes by call id that forget the oldest, since a call that is interrupted never comes back for its note. */
export function recentCalls<Value>(): RecentCalls<Value> {
  const notes = new Map<string, Value>();
  return {
    get: (callId) => notes.get(callId),
    set(callId, value) {
      notes.set(callId, value);
      const [oldest] = notes.keys();
      if (oldest !== undefined && notes.size > MAX_CALLS) notes.delete(oldest);
    },
  };
}
