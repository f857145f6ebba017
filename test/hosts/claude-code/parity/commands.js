import fc from 'fast-check';

/** Commands that Spillway may rewrite. They are drawn more often than the others. */
const REWRITTEN = [
  ...['git status', 'git diff --stat', 'git diff --stat HEAD~2', 'git diff --stat absent', 'git branch -a'],
  ...['git stash list', 'git worktree list', 'git -C src status', 'du -sh src', 'du -a docs', 'du absent'],
  ...['git log', 'git log --oneline', 'git log --format=%s -- src', 'git log absent', 'git log -p docs'],
  ...['git log --graph --oneline --all', 'git rev-list HEAD', 'GIT_PAGER=cat git log --format="%h %an"'],
  ...['find . -name .env', "find . -name '*.yml'", 'find src -type f', 'find absent', 'find docs absent src'],
  ...['find docs -name "*{1,2}*" -o -name \'my *\'', 'find src -newer README.md', 'find . -name absent', 'find many'],
  ...['ls -R src', 'ls -R docs absent', 'ls -R dist node_modules', 'ls -R ./*.absent', 'ls -R "$HOME/absent"'],
  ...['LC_ALL=C ls -RF docs', 'ls -R "docs/my notes.md"', 'tree src', 'fd util'],
];
const READING = [
  ...['ls', 'ls -a', 'ls src docs', 'ls absent', 'pwd', 'cat README.md', 'cat .env.example', 'cat absent', 'cat src/*'],
  ...['cat private.txt', 'cat guarded.txt', 'cat many.log', 'head -3 many.log', 'tail -n 2 many.log', 'wc -l src/*'],
  ...['sed -n 2,4p many.log', 'grep -rn total src/cart.js', 'grep absent README.md', 'grep -rl export src | sort'],
  ...['rg total src/cart.js', 'rg absent', 'git grep -n total', 'git grep absent', 'git diff', 'git diff --exit-code'],
  ...['git show HEAD~1', 'git log -3', 'git status --short', 'git blame README.md', 'git ls-files src', 'git tag'],
  ...['diff src/cart.js src/util.js', 'find . -maxdepth 1 -name "*.md"', 'sort -r README.md', 'cat /etc/absent'],
  ...['gh pr view 12', 'docker ps', 'test -f absent', 'echo "$((6 * 7))"', 'for n in 1 2; do echo $n; done'],
];
const WRITING = [
  ...['touch made.txt', 'mkdir -p out/a', 'echo more >> README.md', 'git log --oneline > out.txt', 'rm -f made.txt'],
  ...['cp README.md copy.md', 'git add -A', 'git commit -qam next', 'sed -i s/total/sum/ docs/guide.md'],
  ...['find . -name made.txt -delete', 'sort -o sorted.txt README.md', 'ls -R src | tee listing.txt'],
];
const FAILING = [
  ...['false', 'absent-program', 'sh check.sh 5 3', 'sh check.sh 9000 2', 'sh check.sh 9000 0', 'exit 7'],
  ...['set -eu; echo "$ABSENT"', 'set -e; source ./absent.env', 'set -x; exit 4', "trap 'echo mine' EXIT; exit 5"],
];

/** Those that the client runs with no prompt or classifier, whatever the user's rules. */
export const UNASKED_COMMANDS = REWRITTEN.filter((text) => /^(?:git (?:diff|log|branch)|find|ls)[\w .~-]*$/.test(text));

const FORMS = [
  ...Array(6).fill((command) => [command]),
  (command) => [`${command} 2>&1`],
  (command) => [`${command} 2>/dev/null`],
  (command) => [`${command} | head -n 4`],
  (command) => [`${command} || echo failed`],
  (command) => [`${command} && echo done`],
  (command) => [`echo start; ${command}; echo end`],
  (command) => [`ls absent && ${command}`],
  (command) => [`git status && ${command}`],
  (command) => [`${command} # note`],
  (command) => [`echo start\n${command}\n`],
  (command) => [`cd src && ${command}`, 'pwd; cd {{project}}'],
];

/** `count` everyday command lines, or a few more. The same seed gives the same lines. */
export function everydayCommands(seed, count) {
  const pool = (commands, weight) => ({ arbitrary: fc.constantFrom(...commands), weight });
  const command = fc.oneof(pool(REWRITTEN, 5), pool(READING, 3), pool(WRITING, 1), pool(FAILING, 1));
  const drawn = fc.sample(fc.tuple(command, fc.constantFrom(...FORMS)), { seed, numRuns: count, unbiased: true });
  return drawn.flatMap(([text, form]) => form(text));
}
