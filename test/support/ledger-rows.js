import { join } from 'node:path';
import { namesIn, readLog } from '../../src/store/files.ts';
import { ledgerFolder } from '../../src/store/layout.ts';
import { ledgerRowSchema } from '../../src/store/ledger.ts';

export function ledgerRows(home) {
  const folder = ledgerFolder(home);
  return namesIn(folder).flatMap((name) => readLog(join(folder, name), ledgerRowSchema).records);
}
