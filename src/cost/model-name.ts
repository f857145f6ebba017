/** A Bedrock inference profile that keeps to one part of the world, as in `eu.anthropic.claude-sonnet-4-6`. */
const BEDROCK_REGION = /(?:^|\/)(?:us|eu|au|jp|apac)\.anthropic\./i;

/** Drops what a router, a cloud provider, a release date or a context size adds to a model's name. */
export function plainModelName(model: string): string {
  return model
    .toLowerCase()
    .replace(/^.*[./:](?=claude-|gpt-|gemini-)/, '')
    .replace(/\[\w+\]$/, '')
    .replace(/([-@]\d{8}|-\d{4}-\d\d-\d\d)?(-v\d+(:\d+)?)?(@\d{8}|@default|@latest|-latest)?$/, '')
    .replaceAll('.', '-')
    .replace(/^claude-([4-9](?:-\d)?)-([a-z]+)/, 'claude-$2-$1')
    .replace(/^claude-([a-z]+)-(3(?:-\d)?)$/, 'claude-$2-$1')
    .replace(/^(claude-.*)-thinking$/, '$1')
    .replace(/-0$/, '');
}

/** The major and minor version of a Claude model as one number, such as 407 for Opus 4.7. */
export function claudeVersion(model: string): number | undefined {
  const [, major, minor = 0] = /claude-(?:[a-z]+-)?(\d{1,2})(?:[-.](\d{1,2}))?(?!\d)/.exec(model) ?? [];
  return major === undefined ? undefined : Number(major) * 100 + Number(minor);
}

/** Bedrock charges more for a regional profile of the models from 4.5 on. */
export function isRegionalName(model: string): boolean {
  return BEDROCK_REGION.test(model) && (claudeVersion(model) ?? 0) >= 405;
}
