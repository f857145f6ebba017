import type { Runtime } from '../config/runtime.ts';
import { type Masked, maskSpans, maskUnderColour, type SecretRule, secretFinder } from '../reduce/mask.ts';
import { masksOf } from './mask-key.ts';

const RULE_FILES = import.meta.glob<{ default: SecretRule }>('../../rules/secrets/*.json', { eager: true });
const FINDERS = Object.values(RULE_FILES).map((file) => secretFinder(file.default));

declare const checked: unique symbol;
/** Only `maskSecrets` makes one, so whoever is handed it need not scan the text again. */
export type MaskedText = Readonly<Masked> & { [checked]: true };

/** Masks keys, tokens and passwords. The result has the same lines, and masking it again changes nothing. */
export function maskSecrets(text: string, { home, settings }: Pick<Runtime, 'home' | 'settings'>): MaskedText {
  if (!settings.maskSecrets) return { text, count: 0 } as MaskedText;
  return maskUnderColour(text, (part) => {
    const spans = FINDERS.flatMap((find) => find(part));
    return maskSpans(part, spans, masksOf(home));
  }) as MaskedText;
}
