import { chmodSync, existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

/** A stand-in for RTK, written from its documentation. It runs the real program under a line that names the filter. */
export const FAKE_RTK = `#!/bin/sh
case "$1" in
  rewrite)
    [ "$2" = -- ] || exit 2
    printf '%s\\n' "$3" >> "$0.asked"
    case "$3" in
      'git '* | ls | 'ls '*) printf 'rtk %s' "$3" ;;
      'cat '*) printf 'rtk read %s' "\${3#cat }" ;;
      *) exit 1 ;;
    esac
    exit 3 ;;
  read) shift; echo '(filtered by rtk)'; exec cat "$@" ;;
  *) echo '(filtered by rtk)'; exec "$@" ;;
esac
`;

/** Puts a script on a sandbox's PATH as `rtk`. */
export function installFakeRtk(box, script = FAKE_RTK, folder = join(box.root, 'bin')) {
  const path = box.write(join(folder, 'rtk'), script);
  chmodSync(path, 0o755);
  box.env.PATH = `${folder}:${box.env.PATH}`;
  return { path, asked: () => (existsSync(`${path}.asked`) ? readFileSync(`${path}.asked`, 'utf8') : '') };
}
