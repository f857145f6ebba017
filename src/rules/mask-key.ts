import { linkSync, rmSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import * as z from 'zod/mini';
import { readDerived, TEMPORARY_SUFFIX, writeAtomically } from '../store/files.ts';

const keySchema = z.object({ version: z.literal(1), key: z.string().check(z.minLength(64)) });
const TAG_CHARS = 8;
const keys = new Map<string, string>();

/** Loaded at the first secret, as most outputs have none and it would slow every hook's start. */
const loadCrypto = (): typeof import('node:crypto') => createRequire(process.execPath)('node:crypto');

function storedKey(path: string, fresh: string): string | undefined {
  const read = (): string | undefined => readDerived(path, keySchema)?.key;
  const known = read();
  if (known) return known;
  const record = `${JSON.stringify({ version: 1, key: fresh })}\n`;
  const temporary = `${path}.${process.pid}${TEMPORARY_SUFFIX}`;
  writeAtomically(temporary, record);
  try {
    // Unlike a rename, a link fails when another hook got there first, so that all of them agree on one key.
    linkSync(temporary, path);
  } catch {
    if (!read()) writeAtomically(path, record);
  } finally {
    rmSync(temporary, { force: true });
  }
  return read();
}

function openKey(home: string): string {
  const fresh = loadCrypto().randomBytes(32).toString('hex');
  try {
    return storedKey(join(home, 'mask-key.json'), fresh) ?? fresh;
  } catch {
    // A store that cannot be written is no reason to show a secret. The masks then agree within this process only.
    return fresh;
  }
}

/**
 * Gives the mask for a secret. Its tag is a keyed hash, so it tells equal secrets from different ones, and someone
 * who sees it but has not the store's key cannot try a dictionary against it.
 */
export function masksOf(home: string): (secret: string) => string {
  let createHmac: typeof import('node:crypto').createHmac | undefined;
  return (secret) => {
    createHmac ??= loadCrypto().createHmac;
    const key = keys.get(home) ?? openKey(home);
    keys.set(home, key);
    return `[masked#${createHmac('sha256', key).update(secret).digest('hex').slice(0, TAG_CHARS)}]`;
  };
}
