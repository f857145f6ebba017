import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { readUserText } from '../../config/user-file.ts';
import { cutAt } from '../../core/lines.ts';
import { despiteFaults } from '../../store/faults.ts';

const MAX_PART_CHARS = 2500;

/** The user's own words: `contract` is for the summariser, and the others are added to ours. */
type Profile = Partial<Record<'contract' | 'save' | 'rehydrate', string>>;

/** Read afresh each time. A file with none of the three headings is all contract. */
export function readProfile(home: string): Profile {
  const path = join(home, 'checkpoint-profile.md');
  const text = existsSync(path) ? despiteFaults(home, 'checkpoint profile', () => readUserText(path)) : undefined;
  const lines = (text ?? '').replace(/\r\n?/g, '\n').normalize();
  const [whole = '', ...parts] = lines.split(/^#{1,3}[^\S\n]*(contract|save|rehydrate):?[^\S\n]*$/im);
  const named = parts.length > 0 ? parts : ['contract', whole];
  const entries = named.flatMap((name, at) => {
    const body = at % 2 === 0 ? named[at + 1]?.trim() : undefined;
    return body ? [[name.toLowerCase(), cutAt(body, MAX_PART_CHARS)]] : [];
  });
  return Object.fromEntries(entries);
}
