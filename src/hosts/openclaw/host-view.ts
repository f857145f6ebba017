/** With no window known, OpenClaw's smallest cap is assumed, so that no saving is overstated. */
const ASSUMED_WINDOW_TOKENS = 32_000;
const WIDE_CHARACTERS = /[\p{Script=Han}\p{Script=Hiragana}\p{Script=Katakana}\p{Script=Hangul}]/gu;
/** How many characters the host counts for one of those. */
const WIDE_WEIGHT = 4;

/** The most of one result that OpenClaw sends to a model with this window, in characters. */
export function hostCap(windowTokens: number = ASSUMED_WINDOW_TOKENS): number {
  const tier = windowTokens >= 200_000 ? 64_000 : windowTokens >= 100_000 ? 32_000 : 16_000;
  return Math.min(tier, Math.floor(windowTokens * 0.3) * 4);
}

/** How many characters of text like this fit under the cap. */
export function roomFor(text: string, cap: number): number {
  const sample = text.slice(0, cap);
  const wide = sample.length - sample.replace(WIDE_CHARACTERS, '').length;
  return wide === 0 ? cap : Math.floor((cap * sample.length) / (sample.length + wide * (WIDE_WEIGHT - 1)));
}
