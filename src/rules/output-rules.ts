import { statSync } from 'node:fs';
import { basename, join } from 'node:path';
import type { Runtime } from '../config/runtime.ts';
import { parseUserJson, readUserText } from '../config/user-file.ts';
import { messageOf } from '../core/user-error.ts';
import { namesIn } from '../store/files.ts';
import { type OutputRule, parseOutputRule } from './output-schema.ts';
import { trustedTexts } from './output-trust.ts';

const MAX_RULE_FILES = 200;
const MAX_RULE_BYTES = 100_000;
const RULE_FILE = /^[^.].*\.jsonc?$/i;

const BUILT_IN = import.meta.glob<{ default: OutputRule }>('../../rules/output/*.json', { eager: true });

type RuleLayer = 'project' | 'user' | 'built-in';
type Approval = (name: string, text: string) => boolean;

export type RuleEntry = { name: string; layer: RuleLayer; path?: string } & (
  | { state: 'active' | 'replaced'; rule: OutputRule }
  | { state: 'untrusted' }
  | { state: 'invalid'; cause: string }
);

export function userRulesFolder({ home }: Runtime): string {
  return join(home, 'rules', 'output');
}

export function projectRulesFolder({ project }: Runtime): string {
  return join(project.root, '.spillway', 'rules', 'output');
}

function nameOf(path: string): string {
  return basename(path).replace(/\.jsonc?$/i, '');
}

function rulePathsIn(folder: string): string[] {
  try {
    if (!statSync(folder, { throwIfNoEntry: false })?.isDirectory()) return [];
  } catch {
    // A repository may put a file or a looping link on the way to its rules, and then it has none.
    return [];
  }
  const names = namesIn(folder).filter((name) => RULE_FILE.test(name));
  return names.sort().map((name) => join(folder, name));
}

/** In the user's home folder, the place for a project's rules is that of the user's own. */
export function projectRulePaths(runtime: Runtime): string[] {
  const folder = projectRulesFolder(runtime);
  return folder === userRulesFolder(runtime) ? [] : rulePathsIn(folder);
}

/** Reads a rule file. With `approved`, the file is not even parsed unless that accepts its text. */
export function readRule(path: string, layer: RuleLayer, approved?: Approval): RuleEntry {
  const entry = { name: nameOf(path), layer, path };
  try {
    // Line endings are left out of what is trusted, as git may change them on checkout.
    const text = readUserText(path, MAX_RULE_BYTES).replaceAll('\r\n', '\n');
    if (approved && !approved(entry.name, text)) return { ...entry, state: 'untrusted' };
    return { ...entry, state: 'active', rule: parseOutputRule(parseUserJson(text, path), path) };
  } catch (error) {
    return { ...entry, state: 'invalid', cause: messageOf(error) };
  }
}

function layerOf(paths: readonly string[], layer: RuleLayer, approved?: Approval): RuleEntry[] {
  const entries = paths.slice(0, MAX_RULE_FILES).map((path) => readRule(path, layer, approved));
  const path = paths[MAX_RULE_FILES];
  const cause = `${path}: a folder holds at most ${MAX_RULE_FILES} rules, so this one and those after it were not read.`;
  return path ? [...entries, { name: nameOf(path), layer, path, state: 'invalid', cause }] : entries;
}

export function builtInRules(): RuleEntry[] {
  return Object.entries(BUILT_IN).map(([path, file]) => ({
    name: nameOf(path),
    layer: 'built-in',
    state: 'active',
    rule: file.default,
  }));
}

/** Every rule, in the order in which they are tried. A rule replaces its namesake in a lower layer. */
export function outputRules(runtime: Runtime): RuleEntry[] {
  const projectPaths = projectRulePaths(runtime);
  const trusted = projectPaths.length > 0 ? trustedTexts(runtime) : undefined;
  const entries: RuleEntry[] = [
    ...layerOf(projectPaths, 'project', (name, text) => trusted?.get(name) === text),
    ...layerOf(rulePathsIn(userRulesFolder(runtime)), 'user'),
    ...builtInRules(),
  ];
  const taken = new Set<string>();
  return entries.map((entry) => {
    if (entry.state !== 'active') return entry;
    if (taken.has(entry.name)) return { ...entry, state: 'replaced' };
    taken.add(entry.name);
    return entry;
  });
}
