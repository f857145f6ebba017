import { spawnSync } from 'node:child_process';
import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { planRewrite } from '../../src/pipeline/rewrite/plan.ts';
import { judgeCommand } from '../../src/rules/command-policy.ts';
import { sandbox } from '../support/sandbox.js';
import { runInShell, SHELLS } from '../support/shells.js';

const RUNS = Number(process.env.FUZZ_RUNS ?? 120);
const oneOf = (...texts) => fc.constantFrom(...texts);

/** Programs, each with arguments that only read and arguments that write. Every path stays in the scratch folder. */
const ARGUMENTS = {
  'ls -R': ['-1a', 'src', '*.absent'],
  cat: ['-n', 'open.txt'],
  cd: ['src'],
  echo: ['-n', 'one'],
  grep: ['-r', '-e', 'one', 'absent'],
  'find .': [
    '-type f',
    '-rm',
    '-delete',
    '-de""lete',
    '-del\\ete',
    '-{delete,print}',
    '-fprint made',
    '-exec touch made \\;',
  ],
  sort: ['-r', '-o made', '-romade', '--out=made', '-t', '-k', '1', '-o'],
  uniq: ['-c', 'made', '-f'],
  sed: ['-n', '1p', 's/o/0/g', '-i', '-ni', '--in-pl', "'w made'", "'s/o/0/w made'", "'/[/]/w made/p'", '-e'],
  awk: ['-F', "'{print $1}'", `'{print > "made"}'`, `'{system("touch made")}'`, `'{print | "tee made"}'`],
  'git branch': ['-a', 'made', '--merged', '--sort', '--list', '-m', '-v'],
  'git tag': ['-l', 'made', '--sort', '--format'],
  'git diff': ['--stat', '--output=made', '--output made', '--no-index'],
};
const ANYWHERE = [
  ...[
    'a.txt',
    'a.txt',
    'a.txt',
    'missing',
    '--',
    "''",
    '*',
    './*',
    '?.txt',
    '[-]*',
    '""*',
    '{a,open}.txt',
    '{}',
    '\\\n',
  ],
  ...['$WRITES', '"$WRITES"', 'a.txt$WRITES', '$(touch made)', '"`touch made`"', "'$(touch made)'", '<(touch made)'],
  ...[
    '> made',
    '2>made',
    '>|made',
    '2>&1',
    '2>/dev/null',
    '>/dev/null',
    '< a.txt',
    '# note',
    'a#b',
    '}',
    'a}',
    '}{',
    '$',
  ],
];

const simple = oneOf(...Object.keys(ARGUMENTS)).chain((program) =>
  fc
    .array(fc.oneof(oneOf(...ARGUMENTS[program]), oneOf(...ANYWHERE)), { maxLength: 4 })
    .map((words) => [program, ...words].join(' ')),
);
const line = fc
  .tuple(simple, fc.array(fc.tuple(oneOf(' | ', ' && ', ' || ', '; ', '\n'), simple), { maxLength: 2 }))
  .map((parts) => parts.flat(2).join(''));

function repository() {
  const box = sandbox({ WRITES: ' -delete -o made' });
  for (const name of ['a.txt', 'src/a.txt', '-delete', '-omade']) box.write(join(box.project, name), 'one\ntwo\n');
  box.write(join(box.project, 'open.txt'), 'no newline');
  const setUp = 'git init && git add . && git -c user.name=dev -c user.email=dev@example.test commit -m first';
  expect(spawnSync('sh', ['-c', setUp], { cwd: box.project, env: box.env }).status).toBe(0);
  return box;
}

/** Git refreshes its index when it reads, and that is not a change to the user's files. */
function filesIn(folder) {
  return readdirSync(folder, { recursive: true })
    .filter((name) => !/^\.git(?:.index)?$/.test(name))
    .map((name) => `${name} ${statSync(join(folder, name)).mtimeMs}`);
}

test.each(SHELLS)(
  'in %s, nothing judged read-only writes, and the cap changes nothing',
  { timeout: 300_000 },
  (shell) => {
    const box = repository();
    const files = filesIn(box.project);
    // Shells name the line in their own errors, and the stages of a pipe report in any order.
    const run = (command) => {
      const result = runInShell(shell, command, box);
      return { ...result, stderr: result.stderr !== '' };
    };
    const readOnly = line.filter((command) => judgeCommand(command).kind !== 'other');
    const property = fc.property(readOnly, (command) => {
      const original = run(command);
      const { rewrite } = planRewrite(command, { rewrite: 'any' }, box.runtime({ execRewriteBackend: 'head' }));
      if (rewrite) expect(run(rewrite.command)).toEqual(original);
      expect(filesIn(box.project)).toEqual(files);
    });
    fc.assert(property, { seed: 7, numRuns: RUNS, endOnFailure: true });
  },
);
