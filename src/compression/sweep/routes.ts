// An edited history is sent for good, so one that a provider refuses ends the session. We edit only where we know the rules.

/** Where a request goes, in the names that opencode and pi share. */
export interface Route {
  provider: string;
  model: string;
}

/** A gateway may name a model by its family alone, and Bedrock by an ARN. */
const CLAUDE = /claude|anthropic|opus|sonnet|haiku|fable|mythos|^arn:/i;
const SWEPT_ROUTES: Record<string, RegExp> = { anthropic: /^claude-/, openai: /^gpt-/ };

export const SWEPT_ROUTES_IN_WORDS = 'Claude through the provider "anthropic", and GPT through "openai"';

export function isSweptRoute({ provider, model }: Route): boolean {
  return Object.hasOwn(SWEPT_ROUTES, provider) && SWEPT_ROUTES[provider]?.test(model) === true;
}

/** For a transcript, which names the model alone. */
export function isSweptModel(model: string): boolean {
  return Object.values(SWEPT_ROUTES).some((models) => models.test(model));
}

/** Claude's thinking is signed together with the history before it, so it goes when that changes. Others need theirs back. */
export function bindsThinking(model: string): boolean {
  return CLAUDE.test(model);
}
