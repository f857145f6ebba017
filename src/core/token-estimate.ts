const LOWER = 0;
const UPPER = 1;
const DIGIT = 2;
const BLANK = 3;
const NEWLINE = 4;
const MARK = 5;
const WIDE = 6;

/** A long run of one mark looks like one token to the weights, though no tokenizer packs more than about this. */
const MAX_CHARS_PER_TOKEN = 64;

function classOf(unit: number): number {
  if (unit >= 97 && unit <= 122) return LOWER;
  if (unit === 32 || unit === 9) return BLANK;
  if (unit >= 65 && unit <= 90) return UPPER;
  if (unit >= 48 && unit <= 57) return DIGIT;
  if (unit === 10 || unit === 13) return NEWLINE;
  return unit < 128 ? MARK : WIDE;
}

function wideWeight(unit: number): number {
  if (unit <= 0x7ff) return 0.35;
  return unit >= 0x2e80 && unit <= 0xd7ff ? 0.78 : 0.54;
}

/**
 * Estimates `o200k_base` tokens from runs and boundaries of character classes, in one pass and with no vocabulary.
 * The weights are a least-squares fit on logs, code, JSON, prose and CJK text.
 */
export function estimateTokens(text: string): number {
  let tokens = 0;
  let previous = NEWLINE;
  let previousUnit = 0;
  let run = 0;
  for (let at = 0; at < text.length; at++) {
    const unit = text.charCodeAt(at);
    const current = classOf(unit);
    const inWord = current <= UPPER && previous <= UPPER && !(current === UPPER && previous === LOWER);
    run = inWord || (current === previous && at > 0) ? run + 1 : 1;
    if (current <= UPPER) {
      if (previous > UPPER) tokens += 0.9 - (previous === DIGIT ? 0.32 : 0) - (previous === MARK ? 0.14 : 0);
      else if (current === UPPER) tokens += previous === LOWER ? 1.67 : 0.36;
      if (run > 6) tokens += 0.2;
    } else if (current === DIGIT) tokens += (run % 3 === 1 ? 1.48 : 0) + (previous === BLANK ? 0.72 : 0);
    else if (current === BLANK) tokens += run === 2 ? 1.19 : 0;
    else if (current === NEWLINE) tokens += run === 1 ? 0.74 : 0;
    else if (current === WIDE) tokens += wideWeight(unit);
    else if (run === 1) tokens += 0.59;
    else if (unit !== previousUnit) tokens += 0.37;
    previous = current;
    previousUnit = unit;
  }
  return Math.ceil(Math.max(tokens, text.length / MAX_CHARS_PER_TOKEN));
}

const SAMPLE_WINDOWS = 32;
const WINDOW_CHARS = 200;

/** For a tool's result, where a hook has no time to read it all: the same estimate, scaled up from evenly spread samples. */
export function estimateResultTokens(text: string): number {
  const sampled = SAMPLE_WINDOWS * WINDOW_CHARS;
  if (text.length <= sampled) return estimateTokens(text);
  let tokens = 0;
  for (let window = 0; window < SAMPLE_WINDOWS; window++) {
    const start = Math.floor((window * text.length) / SAMPLE_WINDOWS);
    // A window cuts a word in two, and its estimate is rounded up: together about one token too many.
    tokens += estimateTokens(text.slice(start, start + WINDOW_CHARS)) - 1;
  }
  return Math.ceil((tokens * text.length) / sampled);
}
