import type { Settings } from '../config/schema.ts';
import { type Masked, maskByRule, maskUnderColour, type SecretRule } from '../reduce/mask.ts';

const RULE_FILES = import.meta.glob<{ default: SecretRule }>('../../rules/secrets/*.json', { eager: true });

function maskByAllRules(text: string): Masked {
  let result: Masked = { text, count: 0 };
  for (const file of Object.values(RULE_FILES)) {
    const masked = maskByRule(result.text, file.default);
    result = { text: masked.text, count: result.count + masked.count };
  }
  return result;
}

/** Masks keys, tokens and passwords. The result has the same lines, and masking it again changes nothing. */
export function maskSecrets(text: string, settings: Pick<Settings, 'maskSecrets'>): Masked {
  return settings.maskSecrets ? maskUnderColour(text, maskByAllRules) : { text, count: 0 };
}
