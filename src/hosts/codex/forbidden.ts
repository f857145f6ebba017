import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'jsonc-parser';
import { spillwayHome } from '../../config/home.ts';
import { projectAt } from '../../config/project.ts';
import { readUserText } from '../../config/user-file.ts';
import type { Denies } from '../../core/events.ts';
import { asList } from '../../sessions/fields.ts';
import { despiteFaults } from '../../store/faults.ts';
import { namesIn } from '../../store/files.ts';
import { codexFolder } from './hook-files.ts';

/** Each is a list of words, in which a list stands for any one of its own. Rules that a program computes are not seen. */
function forbiddenStarts(file: string): unknown[][] {
  return readUserText(file)
    .replace(/^[ \t]*#.*/gm, '')
    .split('prefix_rule')
    .filter((rule) => /decision\s*=\s*["']forbidden/.test(rule))
    .map((rule) => asList(parse(/pattern\s*=(.*)/s.exec(rule)?.[1]?.replaceAll("'", '"') ?? '')))
    .filter((words) => words.length > 0);
}

/** In Codex, `forbidden` outranks every other rule. */
export function deniedByRules(env: NodeJS.ProcessEnv, cwd: string): Denies {
  const files = [codexFolder(env), join(projectAt(cwd).root, '.codex')]
    .flatMap((folder) => namesIn(join(folder, 'rules')).map((name) => join(folder, 'rules', name)))
    .filter((file) => file.endsWith('.rules') && existsSync(file));
  const starts = files.flatMap(
    (file) => despiteFaults(spillwayHome(env), 'codex rules', () => forbiddenStarts(file)) ?? [],
  );
  const begins = (words: string[], start: unknown[]): boolean =>
    start.every((each, at) => [each].flat().includes(words[at]));
  return ({ commands }) => starts.some((start) => commands().some((words) => begins(words, start)));
}
