import { fingerprint } from './fingerprint.ts';

/** What a tool call is about to put into a file, or a shell command, which may do so in any number of ways. */
export interface Write {
  via: 'file' | 'shell';
  path?: string;
  text: string;
  /** What an edit takes out. The edit fails unless the file holds it, so a stand-in here is the user's own text. */
  replaced?: string;
}

interface Challenge {
  /** The same for a repeat of the same write. Whoever asks lets a key through that it has challenged before. */
  key: string;
  /** For the model. */
  reason: string;
}

/** A frame or a stub, a mask, and the untagged mask in what 0.1.0 stored, where it stands as a secret's value. */
const STAND_IN =
  /\[spillway [a-z0-9]{8}:|\[masked#[0-9a-f]{8}\]|\[masked\](?<=(?:pass|secret|token|key)\w{0,20}["']? ?[:=] ?["']?.{8})/gi;
const QUOTED = /'[^']*'|"[^"]*"/g;
const HARMLESS_REDIRECT = /\d?>(?:&\d|\s*\/dev\/null)/g;
const LOOKS_ONLY = /^\s*(?:$|(?:[ef]?grep|rg|git grep|spillway (?:show|search)|head|tail|wc|cd|Select-String)\s)/;

/** Looking for a stand-in, as in `grep -rF '[masked#…]' .`, writes nothing. Any other command might. */
function onlySearches(command: string): boolean {
  const bare = command.replace(QUOTED, '_').replace(HARMLESS_REDIRECT, '');
  if (/\$\(|`/.test(command) || /[<>]/.test(bare)) return false;
  return bare.split(/[|;&\n]/).every((stage) => LOOKS_ONLY.test(`${stage} `));
}

function reasonFor(standIn: string): string {
  const advice = standIn.startsWith('[masked')
    ? `${standIn} is Spillway's mask for a secret, not the real value. Leave that line as it is in its file, or read just that line again to get the value.`
    : `${standIn} …] is Spillway's stand-in for text that it moved out of the context. Read the file again, or fetch the artifact, and write the real text.`;
  return `Not done: ${advice} If you do mean these very characters, repeat this call unchanged and it will go through.`;
}

/** A model that has seen our masks, frames and stubs may take them for the real text, and write them over it. */
export function challengeWrite({ via, path = '', text, replaced = '' }: Write): Challenge | undefined {
  const found = text.match(STAND_IN);
  if (!found || (via === 'shell' && onlySearches(text))) return undefined;
  const usersOwn = new Set(replaced.match(STAND_IN));
  const standIn = found.find((each) => !usersOwn.has(each));
  return standIn ? { key: fingerprint(`${path}\n${text}`), reason: reasonFor(standIn) } : undefined;
}
