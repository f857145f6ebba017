// Gives other mods the rig's clock: $.clock and the prompt cache's expiry. Date.now() and the client itself keep real time.
const LIFETIME_MS = { '5m': 300_000, '1h': 3_600_000 };

async function ask($, question, signal) {
  const url = `${await $.env.get('ANTHROPIC_BASE_URL')}/clock`;
  let text = '';
  for await (const piece of $.http.stream(
    url,
    { method: 'POST', body: JSON.stringify(question), timeoutMs: 600_000 },
    { signal },
  ))
    text += piece.text;
  return JSON.parse(text);
}

async function wait($, e, next) {
  const until = (await ask($, {})).now + e.ms;
  try {
    while ((await ask($, { until }, next.signal)).now < until);
  } catch (error) {
    if (!next.signal.aborted) throw error; // a cancelled timer is no failure
  }
  return { value: undefined };
}

async function usage($, e, next) {
  const answer = await next(e);
  const cache = answer.value?.promptCache;
  if (cache?.expiresAt === undefined) return answer;
  const { now, offsetThen } = await ask($, { realTime: cache.expiresAt - LIFETIME_MS[cache.ttl] });
  const expiresAt = cache.expiresAt + offsetThen;
  return { value: { ...answer.value, promptCache: { ...cache, expiresAt, isWarm: expiresAt > now } } };
}

export function register(on) {
  on('clock.now', async ($) => ({ value: (await ask($, {})).now }));
  on('clock.after', wait);
  on('clock.every', wait);
  on('session.usage', usage);
}
