import { execFileSync } from 'node:child_process';
import { dirname } from 'node:path';
import { FAKE_RTK } from '../../../support/fake-rtk.js';

const PERL = execFileSync('sh', ['-c', 'command -v perl'], { encoding: 'utf8' }).trim();
/** Succeeds only outside the sandbox, which forbids a write to the home. */
const SERVICE = '#!/bin/sh\ntouch "$HOME/.state" 2>/dev/null && echo "reached: $*" || { echo sandboxed; exit 1; }\n';

const FILES = {
  'README.md': 'A shop\nIt keeps a total\n',
  '.env': 'PORT=80\n',
  '.env.example': 'PORT=\n',
  '.gitignore': 'dist\nnode_modules\n.env\n',
  '.github/ci.yml': 'on: push\n',
  'src/cart.js': 'export const total = 1;\n',
  'src/util.js': 'export const one = 1;\n',
  'docs/guide.md': 'The total\n',
  'docs/my notes.md': 'é😀\n',
  'dist/app.js': '',
  'node_modules/left/index.js': '',
  'private.txt': 'private\n',
  'guarded.txt': 'guarded\n',
  'check.sh': 'seq "$1" | sed "s/^/ok /"; echo "the ending" >&2; exit "$2"\n',
  'bin/gh': SERVICE,
  'bin/docker': SERVICE,
  // Only the cap runs Perl, so this tells that it ran.
  'bin/perl': `#!/bin/sh\necho >> {{root}}/capped\nexec ${PERL} "$@"\n`,
  'bin/guard': `#!/bin/sh\ncase "$(cat)" in *guarded.txt* | *'du -a'*) echo 'stopped by the guard' >&2; exit 2 ;; esac\n`,
};

const SETUP = `chmod +x bin/*; mv bin ~/; mkdir many; (cd many; seq 900 | xargs touch); seq 5000 > many.log
  git init -q -b main; git add .; git commit -qm first; git checkout -qb side; git commit -q --allow-empty -m side
  git checkout -q main; for n in $(seq 11); do git commit -q --allow-empty -m "step $n" -m "why $n"; done
  git merge -q --no-ff -m merged side; echo changed >> src/cart.js; find . -exec touch -t 202601010000 {} +`;

const GIT_IDENTITY = Object.fromEntries(
  ['AUTHOR', 'COMMITTER'].flatMap((role) => [
    [`GIT_${role}_NAME`, 'dev'],
    [`GIT_${role}_EMAIL`, 'dev@example.test'],
    [`GIT_${role}_DATE`, '2026-01-01T00:00:00Z'],
  ]),
);

/** The first lines change commands that the agent runs. The others would be met only by words that Spillway adds. */
const PROFILE = `alias ls='ls -F'
alias du='echo sizes; du'
git() { [[ $1 == branch ]] && echo mine; command git "$@"; }
alias test='echo test >> ~/fired; test'
alias perl='echo perl >> ~/fired; perl'
alias mv='echo mv >> ~/fired; mv'
cat() { echo cat >> ~/fired; command cat "$@"; }
`;

const logging = (name, more) => ({ type: 'command', command: `echo ${name} >> ~/fired`, ...more });
const afterCall = [
  { matcher: 'Bash', hooks: [logging('commit', { if: 'Bash(git commit*)' })] },
  { matcher: 'Bash', hooks: [logging('find', { if: 'Bash(find *)' })] },
];
const HOOKS = {
  PreToolUse: [{ matcher: 'Bash', hooks: [{ type: 'command', command: '~/bin/guard' }] }],
  PostToolUse: afterCall,
  PostToolUseFailure: afterCall,
};
const PERMISSIONS = {
  allow: ['Bash(du:*)', 'Bash(sh check.sh:*)', 'Bash(gh pr:*)', 'Bash(docker ps:*)', 'Bash(git add:*)'],
  ask: ['Bash(git rev-list:*)'],
  deny: ['Bash(git log -p:*)', 'Read(./private.txt)'],
};
const SANDBOX = { enabled: true, enableWeakerNestedSandbox: true, excludedCommands: ['docker *', 'gh *', 'git *'] };

/** The scenario of a user with these habits, but for its steps. */
export function scenarioFor({ shell, mode = 'default', answer = 'allow', profile, hooks, sandbox, rtk }) {
  const path = `{{home}}/bin:${dirname(process.execPath)}:/usr/bin:/bin`;
  return {
    files: { ...FILES, ...(rtk && { 'bin/rtk': FAKE_RTK }), 'bin/profile': `PATH=${path}\n${profile ? PROFILE : ''}` },
    setup: `${SETUP}; tee ~/.bashrc ~/.bash_profile ~/.zshrc < ~/bin/profile; : > ~/fired; : > {{root}}/capped`,
    env: { ...GIT_IDENTITY, SHELL: shell, PATH: path },
    settings: {
      useAutoModeDuringPlan: false,
      permissions: PERMISSIONS,
      ...(hooks && { hooks: HOOKS }),
      ...(sandbox && { sandbox: SANDBOX }),
    },
    recordHooks: hooks ? ['PreToolUse', 'PostToolUse', 'PostToolUseFailure', 'PermissionRequest'] : [],
    permissionMode: mode,
    onPermissionPrompt: answer,
  };
}
