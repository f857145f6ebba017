const MASK = '[masked]';
// biome-ignore lint/suspicious/noControlCharactersInRegex: a colour code starts with the escape character
const COLOUR_CODE = /\x1b(?:\[[\d;:]*[mK]|\(B)/g;

/** One family of secrets. The text is scanned once for `anchor`, and the forms are tried only where it ends. */
export interface SecretRule {
  anchor: string;
  ignoreCase?: boolean;
  /** Pieces of pattern that the forms share, written there as `{{name}}`. */
  terms?: Record<string, string>;
  /** Each pattern ends with a group named `secret`. The first one that matches wins. */
  forms: { pattern: string }[];
}

export interface Masked {
  text: string;
  count: number;
}

function formsOf({ forms, terms = {} }: SecretRule): RegExp[] {
  const expand = (pattern: string): string => pattern.replace(/\{\{(\w+)\}\}/g, (term, name) => terms[name] ?? term);
  return forms.map((form) => new RegExp(expand(form.pattern), 'my'));
}

function secretAt(text: string, at: number, forms: readonly RegExp[]): { start: number; end: number } | undefined {
  for (const form of forms) {
    form.lastIndex = at;
    const secret = form.exec(text)?.groups?.secret;
    if (secret) return { start: form.lastIndex - secret.length, end: form.lastIndex };
  }
  return undefined;
}

/** Replaces what one rule finds. A secret of several lines is masked line by line, so that line numbers hold. */
export function maskByRule(text: string, rule: SecretRule): Masked {
  const anchor = new RegExp(rule.anchor, rule.ignoreCase ? 'gi' : 'g');
  let forms: RegExp[] | undefined;
  let masked = '';
  let copied = 0;
  let count = 0;
  while (anchor.test(text)) {
    forms ??= formsOf(rule);
    const found = secretAt(text, anchor.lastIndex, forms);
    if (!found) continue;
    anchor.lastIndex = found.end;
    const secret = text.slice(found.start, found.end);
    const replacement = secret.replace(/\S[^\r\n]*/g, MASK);
    if (replacement === secret) continue;
    masked += text.slice(copied, found.start) + replacement;
    copied = found.end;
    count++;
  }
  return { text: masked + text.slice(copied), count };
}

/** A colour code between a name and its value hides the secret from the rules, so such a line is kept without colour. */
export function maskUnderColour(text: string, mask: (text: string) => Masked): Masked {
  const first = mask(text);
  const plain = first.text.replace(COLOUR_CODE, '');
  const second = plain.length < first.text.length ? mask(plain) : undefined;
  if (!second?.count) return first;
  const [coloured, plainLines] = [first.text.split('\n'), plain.split('\n')];
  const lines = second.text.split('\n').map((line, at) => (line === plainLines[at] ? coloured[at] : line));
  return { text: lines.join('\n'), count: first.count + second.count };
}
