const MASK = '[masked]';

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
