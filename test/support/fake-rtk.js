import { chmodSync, existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

/**
 * A stand-in for RTK that offers what RTK 0.42.4 offered, and goes wrong where it did: `find` skips hidden files and
 * hides a missing folder, `ls` skips dist and node_modules, `git log` shows ten commits, `git show` drops a message's
 * body, `rg` fails with status 0, `grep` is the system's, and `diff` prints both files. Where RTK gave the same facts,
 * the stand-in runs the real program. A first line names the filter, so that tests can tell that it ran.
 */
export const FAKE_RTK = String.raw`#!/bin/sh
if [ "$1" = rewrite ]; then
  [ "$2" = -- ] || exit 2
  printf '%s\n' "$3" >> "$0.asked"
  answer=$(printf '%s' "$3" | sed -E '/\|($|[^|])/!{
    s/(^|&& |; )(git|ls|find|grep|rg|diff|du|tree|wc|df)( |;|$)/\1rtk \2\3/g
    s/(^|&& |; )cat /\1rtk read /g
  }')
  [ "$answer" != "$3" ] || exit 1
  printf '%s' "$answer"
  exit 3
fi
echo '(filtered by rtk)'
case "$1 $2" in
  'read '*) shift; exec cat "$@" ;;
  'find '*) "$@" 2>/dev/null | grep -v '/\.'; exit 0 ;;
  'ls '*) "$@" | grep -v -w -e dist -e node_modules; exit 0 ;;
  'git log') shift 2; exec git log -10 --no-merges "$@" ;;
  'git show') shift 2; exec git show --format='%h %s' "$@" ;;
  'rg '*) echo 'rtk: rg: No such file or directory'; exit 0 ;;
  'diff '*) exec cat "$2" "$3" ;;
  *) exec "$@" ;;
esac
`;

/** Puts a script on a sandbox's PATH as `rtk`. */
export function installFakeRtk(box, script = FAKE_RTK, folder = join(box.root, 'bin')) {
  const path = box.write(join(folder, 'rtk'), script);
  chmodSync(path, 0o755);
  box.env.PATH = `${folder}:${box.env.PATH}`;
  return { path, asked: () => (existsSync(`${path}.asked`) ? readFileSync(`${path}.asked`, 'utf8') : '') };
}
