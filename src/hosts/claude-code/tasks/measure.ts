import { paceWarning } from '../../../analytics/budget/describe.ts';
import { keepReading } from '../../../analytics/budget/readings.ts';
import { chargeFor } from '../../../analytics/usage/why/request-charge.ts';
import { dollars, shortFigure } from '../../../core/figures.ts';
import { total } from '../../../core/lists.ts';
import { loadPrices } from '../../../cost/prices.ts';
import { COSTLY_MISS_USD, type TaskHandler } from '../mod/protocol.ts';
import { readLiveSession } from './live-session.ts';

const AT_THE_START = 'Choose that before a session’s first prompt, or just after /clear.';
const SMALLER = 'A smaller context makes a miss cheaper: /clear between tasks.';

/** The client's names for a cause, what we call it, and what avoids it. The first that applies is told. */
const CAUSES: [name: RegExp, what: string, remedy: string][] = [
  [/^model_changed/, 'the model changed', AT_THE_START],
  [/^fast_mode/, 'fast mode was switched', AT_THE_START],
  [/^effort/, 'the effort level changed', AT_THE_START],
  [/^thinking/, 'the thinking settings changed', AT_THE_START],
  [/^auto_mode/, 'auto mode was switched', AT_THE_START],
  [/^tools|^defer/, 'the tools changed', 'Connect MCP servers and plugins before a session’s first prompt.'],
  [/^system_prompt/, 'the system prompt changed', 'Change output styles and plugins between sessions.'],
  [/^messages/, 'earlier messages changed', 'A rewind, or a plugin that edits history, does that.'],
  [/^overage/, 'extra usage started or stopped', SMALLER],
  [/^cache_scope|^betas|^extra_body/, 'the client’s request settings changed', SMALLER],
  [/^likely_server/, 'the server probably dropped it', SMALLER],
];

export const noteLimits: TaskHandler<'limits'> = (runtime, { session }, { limits }) => {
  const warnings = limits.flatMap((limit) => {
    const reachedAt = keepReading(runtime, session, limit, true);
    return reachedAt ? paceWarning(limit, reachedAt, runtime.now()) : [];
  });
  return { notice: warnings.join('\n') || undefined };
};

/** One line for the costly misses since `after` that no pause explains. The client gives causes for its latest miss only. */
export const nameMisses: TaskHandler<'misses'> = (runtime, origin, { after, causes }) => {
  const [requests, prices] = [readLiveSession(runtime, origin)?.requests ?? [], loadPrices(runtime.home)];
  const misses = requests.flatMap(({ usage, opensContext }, at) =>
    usage.at <= after || opensContext ? [] : (chargeFor(prices, usage, requests[at - 1]?.usage)?.miss ?? []),
  );
  const costly = misses.filter(({ reason, cost }) => reason !== 'expired' && cost >= COSTLY_MISS_USD);
  const [until, last] = [Math.max(after, requests.at(-1)?.usage.at ?? 0), costly.at(-1)];
  if (!last) return { until };
  const names = last.reason === 'modelChanged' ? ['model_changed'] : last === misses.at(-1) ? causes : [];
  const [, what, remedy = SMALLER] = CAUSES.find(([name]) => names.some((each) => name.test(each))) ?? [];
  const price = `about ${dollars(total(costly, ({ cost }) => cost))} (${shortFigure(total(costly, ({ tokens }) => tokens))} tokens written again)`;
  const [subject, which] = costly.length > 1 ? [`${costly.length} cache misses`, ', the last'] : ['A cache miss', ''];
  return {
    until,
    notice: `${subject} cost ${price}${what ? `${which} because ${what}` : ', and the client gives no cause'}. ${remedy}`,
  };
};
