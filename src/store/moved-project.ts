import { cpSync, existsSync, readFileSync, renameSync, statSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import * as z from 'zod/mini';
import { gitCommonDir, moveWithoutOverwriting, type Project } from '../config/project.ts';
import { fingerprint } from '../core/fingerprint.ts';
import { ifPresent, namesIn, readDerived, writeAtomically } from './files.ts';
import { projectFolder } from './layout.ts';

const PLACE_FILE = 'place.json';
const placeSchema = z.object({
  version: z.literal(1),
  path: z.string(),
  /** A rename keeps these two. A new folder may be given a deleted one's inode, but not its birth time. */
  inode: z.string(),
  born: z.string(),
  /** A fingerprint, as the address may hold a password. */
  remote: z.optional(z.string()),
  /** Another checkout has been given a copy, which is now the one that is kept up. */
  isCopied: z.optional(z.boolean()),
});
type Place = z.infer<typeof placeSchema>;

const followed = new WeakSet<Project>();

const readPlace = (folder: string): Place | undefined => readDerived(join(folder, PLACE_FILE), placeSchema);
const writePlace = (folder: string, place: Place): void =>
  writeAtomically(join(folder, PLACE_FILE), JSON.stringify(place));
const isSameFolder = (a: Place, b: Place): boolean => a.inode === b.inode && a.born === b.born && a.born !== '0';

function placeOf({ root }: Project): Place {
  const git = gitCommonDir(root);
  const path = git && basename(git) === '.git' ? dirname(git) : (git ?? root);
  const { ino, birthtimeNs } = statSync(path, { bigint: true });
  const config = (git && ifPresent(() => readFileSync(join(git, 'config'), 'utf8'))) ?? '';
  const url = /^\[remote "origin"\][^[]*?^\s*url ?= ?(\S+)/m.exec(config)?.[1];
  return { version: 1, path, inode: String(ino), born: String(birthtimeNs), remote: url && fingerprint(url) };
}

function adopt(folder: string, recorded: Place | undefined, here: Place): void {
  const others = namesIn(dirname(folder)).flatMap((name) => {
    const from = join(dirname(folder), name);
    const place = from === folder ? undefined : readPlace(from);
    return place ? { from, place } : [];
  });
  // A mount or a link can show one folder at two paths, and that is no move.
  const hasLeft = ({ path, inode }: Place): boolean =>
    path === here.path || String(statSync(path, { bigint: true, throwIfNoEntry: false })?.ino) !== inode;
  const renamed = others.find(({ place }) => isSameFolder(place, here) && hasLeft(place));
  const isAnotherRepository = recorded?.remote !== undefined && recorded.remote !== here.remote;
  // What a namesake left here is set aside, where it is found again when that project is next opened.
  if (recorded && (renamed || isAnotherRepository)) renameSync(folder, `${folder}-${recorded.inode}-${recorded.born}`);
  if (renamed) {
    moveWithoutOverwriting(renamed.from, folder);
    if (existsSync(renamed.from)) writePlace(renamed.from, { ...renamed.place, born: '0', isCopied: true });
    return;
  }
  const cloned = others.find(
    ({ place }) =>
      here.remote &&
      place.remote === here.remote &&
      !place.isCopied &&
      (place.path === here.path || !existsSync(place.path)),
  );
  if (!cloned) return;
  // The old checkout may only be on a drive that is not plugged in, so it keeps what it has.
  cpSync(cloned.from, folder, { recursive: true, force: false });
  writePlace(cloned.from, { ...cloned.place, isCopied: true });
}

/**
 * Brings what was stored for a project to its present path: after a rename or a move, or for a new checkout of a
 * repository whose old one is gone.
 */
export function followMove(home: string, project: Project): void {
  if (followed.has(project)) return;
  followed.add(project);
  try {
    const folder = projectFolder(home, project.key);
    const [recorded, here] = [readPlace(folder), placeOf(project)];
    if (recorded?.inode !== here.inode) adopt(folder, recorded, here);
    if (JSON.stringify(recorded) !== JSON.stringify(here)) writePlace(folder, here);
  } catch {
    // Another process got there first, or a sandbox made the store read-only. The next run tries again.
  }
}
