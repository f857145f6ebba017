import { promptTokens, type RequestUsage, type TokenCounts } from '../../core/usage.ts';
import { asCount, asFields, asList, asName, asTime, type Fields } from '../../sessions/fields.ts';

/** The model named on replies that the client made up itself, such as error messages. */
export const NO_MODEL = '<synthetic>';

export function toCounts(usage: Fields): TokenCounts {
  const tiers = asFields(usage.cache_creation);
  const cacheWrite1h = asCount(tiers.ephemeral_1h_input_tokens);
  const otherWrites = asCount(usage.cache_creation_input_tokens) - cacheWrite1h;
  return {
    input: asCount(usage.input_tokens),
    output: asCount(usage.output_tokens),
    cacheRead: asCount(usage.cache_read_input_tokens),
    cacheWrite5m: Math.max(otherWrites, asCount(tiers.ephemeral_5m_input_tokens)),
    cacheWrite1h,
  };
}

/**
 * The requests that one transcript row accounts for: its reply's, then one for each advisor that the reply consulted.
 * The reply's own counts add up its passes over the context, and leave out the advisors.
 */
export function requestsInRow(row: Fields): RequestUsage[] {
  // Some clients copy a subagent's replies into the parent's `progress` rows.
  const reply = asFields(row.message).usage ? row : asFields(asFields(row.data).message);
  const { id, model, usage: given } = asFields(reply.message);
  const at = given && typeof given === 'object' ? asTime(reply.timestamp ?? row.timestamp) : undefined;
  if (at === undefined || model === NO_MODEL) return [];
  const usage = asFields(given);
  const { input, output, cacheRead, cacheWrite5m, cacheWrite1h } = toCounts(usage);
  const own: RequestUsage = {
    id: asName(id),
    requestId: asName(reply.requestId),
    at,
    model: asName(model) ?? 'unknown',
    input,
    output,
    cacheRead,
    cacheWrite5m,
    cacheWrite1h,
    fast: usage.speed === 'fast',
    regional: usage.inference_geo === 'us',
    sidechain: reply !== row || row.isSidechain === true,
    session: asName(row.sessionId),
    branch: asName(row.gitBranch),
    costUsd: asCount(reply.costUSD) || undefined,
  };
  if (asList(usage.iterations).length < 2) return [own];
  const legs = asList(usage.iterations).map(asFields);
  const isAdvisor = ({ type }: Fields): boolean => type === 'advisor_message';
  const advisors = legs.filter(isAdvisor).map((leg, place) => ({
    ...own,
    ...toCounts(leg),
    id: own.id && `${own.id} advisor ${place}`,
    model: asName(leg.model) ?? own.model,
    ...{ fast: false, sidechain: true, agent: 'advisor', costUsd: undefined },
  }));
  const context = promptTokens(toCounts(legs.findLast((leg) => !isAdvisor(leg)) ?? usage));
  return [{ ...own, context: context || undefined }, ...advisors];
}

export function usageOfRow(row: unknown): RequestUsage | undefined {
  return requestsInRow(asFields(row))[0];
}

/** A reply has a line for each of its blocks. In each, its usage and then its request id come just before the line's id. */
export function usageText(line: string): string | undefined {
  const start = line.lastIndexOf('"usage":{');
  const end = start < 0 ? -1 : line.indexOf(',"uuid":"', start);
  const text = line.slice(start, end);
  return end >= 0 && text.includes('"requestId":"req_') ? text : undefined;
}
