import { anchor, sources, terms } from '../../rules/secrets/sources/whole-outputs.json';
import type { Runtime } from '../config/runtime.ts';
import { type Masked, maskSpans, maskUnderColour, type SecretRule, secretFinder, withTerms } from '../reduce/mask.ts';
import { masksOf } from './mask-key.ts';

const RULE_FILES = import.meta.glob<{ default: SecretRule }>('../../rules/secrets/*.json', { eager: true });
const FINDERS = Object.values(RULE_FILES).map((file) => secretFinder(file.default));

const MAX_SOURCE_CHARS = 10_000;

declare const checked: unique symbol;
/** Only this file makes one, so whoever is handed it need not scan the text again. */
export type MaskedText = Readonly<Masked> & { [checked]: true };

/** Masks keys, tokens and passwords. The result has the same lines, and masking it again changes nothing. */
export function maskSecrets(text: string, { home, settings }: Pick<Runtime, 'home' | 'settings'>): MaskedText {
  if (!settings.maskSecrets) return { text, count: 0 } as MaskedText;
  return maskUnderColour(text, (part) => {
    const spans = FINDERS.flatMap((find) => find(part));
    return maskSpans(part, spans, masksOf(home));
  }) as MaskedText;
}

/** Whether a command or a path says that all of its output is a secret. We never hide such output, as we keep no copy. */
export function isSecretSource(subject: string, { settings }: Pick<Runtime, 'settings'>): boolean {
  // What follows `<<` is a text for some program, and may not be run at all.
  const start = subject.slice(0, MAX_SOURCE_CHARS).split('<<', 1).join('');
  // Every source matches the anchor, and compiling them all would add a tenth to a hook's cost.
  if (!settings.maskSecrets || !new RegExp(anchor, 'i').test(start)) return false;
  return sources.some(({ pattern }) => new RegExp(withTerms(pattern, terms), 'im').test(start));
}

/** Masks the output of a command or a path: wholly if that is a secret source, and otherwise secret by secret. */
export function maskOutput(subject: string, text: string, runtime: Pick<Runtime, 'home' | 'settings'>): MaskedText {
  if (!isSecretSource(subject, runtime)) return maskSecrets(text, runtime);
  const [start, end] = [text.length - text.trimStart().length, text.trimEnd().length];
  return maskSpans(text, start < end ? [{ start, end, from: start }] : [], masksOf(runtime.home)) as MaskedText;
}
