import { expect, test } from 'vitest';
import { shorten } from '../../src/pipeline/spill/shorten.ts';
import { sandbox } from '../support/sandbox.js';
import { phrase, preview, times } from './preview.js';

const CAN = { rewrite: 'none', replace: true, maxContextChars: 10_000, cliCommand: 'spillway' };
const fromServer = (text) =>
  shorten({ tool: 'mcp', toolName: 'mcp__shop__get', subject: '{}', text }, CAN, sandbox().runtime(), 'abcd1234');
const nameAt = (at) => phrase(at).replaceAll(' ', '');

const fileDiff = (path, hunks) =>
  [`diff --git a/${path} b/${path}`, 'index 1a..2b 100644', `--- a/${path}`, `+++ b/${path}`].concat(
    hunks.flatMap((changes) => ['@@ -1,3 +1,3 @@', ' before', ...changes, ' after']),
  );

test('a diff shows changed logic in source before trivial hunks, tests and documents, and names the files that it hides', () => {
  const edits = (count, write) => times(count, (at) => [[`-${write(at)}`, `+${write(at + 1)}`]]);
  const rewritten = times(170, (at) => `+  if (${nameAt(at)} > limit) return fee(${nameAt(at + 9)});`);
  const body = preview([
    fileDiff(
      'docs/guide.md',
      edits(150, (at) => `Mind the ${phrase(at)}.`),
    ),
    fileDiff(
      'src/fee.test.ts',
      edits(150, (at) => `expect(${nameAt(at)}).toBe(true);`),
    ),
    fileDiff('src/fee.ts', [
      ...edits(120, (at) => `// It minds the ${phrase(at)}.`),
      ...edits(120, (at) => `import { ${nameAt(at)} } from './parts';`),
      rewritten,
    ]),
  ]);
  expect(body).toContain(rewritten.slice(0, 160).join('\n'));
  expect(body.match(/expect\(|Mind the|diff --git/g)?.length ?? 0).toBeLessThan(8);
  for (const path of ['docs/guide.md', 'src/fee.test.ts', '+++ b/src/fee.ts']) expect(body).toContain(path);
});

const SIGNATURES = {
  'a.cc': [
    (name) => `Status Db::${name}(const Options& options,`,
    (name) => `static inline std::vector<int>* ${name}() {`,
    (name) => `Db${name}::Db${name}(Env* env)`,
  ],
  'A.java': [
    (name) => `  public static <T> Map<String, T> ${name}(Class<T> type) {`,
    (name) => `  void ${name}() throws IOException {`,
  ],
  'a.go': [(name) => `func (c *Command) ${name}(args []string) error {`, (name) => `type ${name} struct {`],
  'a.rs': [
    (name) => `    pub(crate) const unsafe fn ${name}<T>(&self) -> T {`,
    (name) => `impl<T: Clone> ${name}<T> {`,
  ],
  'A.cs': [
    (name) => `        internal async Task<int> ${name}(string? path)`,
    (name) => `    public sealed partial class ${name} : Base`,
  ],
  'a.ts': [(name) => `  async ${name}(path: string): Promise<void> {`, (name) => `export interface $${name} {`],
};
const STATEMENTS = [
  'if (Ready(x)) {',
  'return Total(a, b);',
  'MutexLock lock(&mutex_);',
  'else if (done) {',
  'throw new Fault();',
  'Log(info,',
];

test.each(Object.keys(SIGNATURES))('the outline of %s has every definition, and past its room every name', (file) => {
  const signature = (at) => SIGNATURES[file][at % SIGNATURES[file].length](nameAt(at));
  const source = (count) =>
    times(count, (at) => [signature(at), ...times(24, (line) => `          ${STATEMENTS[line % 6]}`), '}']);
  const outline = preview(source(110), { subject: `cat ${file}` });
  for (let at = 0; at < 110; at++) expect(outline).toContain(signature(at));
  const crowded = preview(source(300), { subject: `cat ${file}` });
  for (let at = 0; at < 300; at++) expect(crowded).toContain(nameAt(at));
});

const invoice = (at) => ({
  invoice_number: at,
  customer_of_record: { city_of_residence: phrase(at) },
  total_with_all_taxes: `${at}.50`,
  note_from_the_accountant: null,
});

test.each([
  ['indented', (records) => JSON.stringify({ ok: true, rows: records }, null, 4)],
  ['minified', (records) => JSON.stringify(records).replaceAll('":', `":${' '.repeat(20)}`)],
  [
    'one to a line',
    (records) => records.map((record) => JSON.stringify(record).replaceAll('":', `":${' '.repeat(20)}`)).join('\n'),
  ],
])('like records, %s, become columns and rows before any is hidden, and the frame says so', (_name, write) => {
  const { shown } = fromServer(write(times(260, invoice)).replace(/259,/, '9007199254740993,'));
  expect(shown.split('\n')[0]).toContain('records as columns and rows');
  expect(shown).toContain(
    '\ninvoice_number\tcustomer_of_record.city_of_residence\ttotal_with_all_taxes\tnote_from_the_accountant\n',
  );
  for (let at = 0; at < 259; at++) expect(shown).toContain(`\n${at}\t${phrase(at)}\t"${at}.50"\tnull\n`);
  expect(shown).toContain('\n9007199254740993\t');
});

test('where rows must go, gaps account for them, and the columns that go are named', () => {
  const records = times(3000, (at) => ({ ...invoice(at), story: phrase(at).repeat(20) }));
  const { shown } = fromServer(JSON.stringify(records));
  expect(shown.length).toBeLessThanOrEqual(12_000);
  expect(shown).toContain(
    '[spillway: the same in every item: note_from_the_accountant=null]\n[spillway: columns left out: story]',
  );
  let next = 0;
  for (const row of shown.slice(shown.indexOf('\n0\t') + 1).split('\n')) {
    const [, first, last = first] = /^\[items (\d+)-(\d+)\]$/.exec(row) ?? /^(\d+)\t/.exec(row);
    expect(Number(first)).toBe(next);
    next = Number(last) + 1;
  }
  expect(next).toBe(3000);
});

test('fields that few records have do not push out their keys', () => {
  const entries = Array.from({ length: 900 }, (_, at) => [
    `packages/some-long-name-${at}`,
    { version: `1.${at}.0`, needs: { [`other-${at % 300}`]: '^1' }, ...(at === 0 && { name: 'shop' }) },
  ]);
  const text = preview(JSON.stringify({ packages: Object.fromEntries(entries) }, null, 2), {
    subject: 'cat lock.json',
  });
  expect(text).toMatch(/^packages\/some-long-name-1\t"?1\.1\.0/m);
});

test('narrow rows with many gaps between them still fit', () => {
  const figures = (at) => Object.fromEntries([389, 761, 113, 977, 613].map((step, key) => [key, (at * step) % 5000]));
  const { shown } = fromServer(JSON.stringify(times(5000, figures)));
  expect(shown.match(/^\[items /gm).length).toBeGreaterThan(80);
});

test('search hits give each path once, and a hit with none stands under its own file', () => {
  const hits = times(900, (at) => `packages/billing/src/unit${Math.floor(at / 30)}.ts:${at}:fee(${nameAt(at)})`);
  const body = preview(hits, { subject: 'grep -rn fee .' });
  expect(body.match(/packages\/billing/g).length).toBeLessThan(33);
  let path;
  for (const row of body.split('\n').filter((each) => !each.startsWith('['))) {
    path = row.split(':')[0] || path;
    expect(hits).toContain(path + row.slice(row.indexOf(':')));
  }
  expect(body.match(/fee\(/g).length).toBeGreaterThan(280);
});

test.each([
  ['Playwright', (role, name, at) => `        - ${role}${name && ` "${name}"`} [ref=e${at}] [cursor=pointer]`],
  ['DevTools', (role, name, at) => `        uid=1_${at} ${role}${name && ` "${name}"`}`],
])('a snapshot from %s keeps headings and named controls, with their references', (_name, node) => {
  const wanted = times(90, (at) => node(['heading', 'button', 'link'][at % 3], phrase(at), at));
  const filler = times(20, (at) => node(at % 2 ? 'generic' : 'cell', at % 2 ? '' : `${at} tons`, 1000 + at));
  const { shown } = fromServer(['### Page', ...wanted.flatMap((line) => [...filler, line])].join('\n'));
  for (const line of wanted) expect(shown).toContain(line.replace(' [cursor=pointer]', '').trim());
});

test('a lone long string in a structured result is stored as lines, and no other field is lost', () => {
  const content = times(3000, (at) => `export const ${nameAt(at)} = "${at}";`).join('\n');
  expect(fromServer(JSON.stringify({ content })).stored.text).toBe(content);
  const { stored, shown } = fromServer(`{"content":${JSON.stringify(content)},"id":9007199254740993}`);
  expect(stored.text).toBe(`${content}\n{"content":"(the text above)","id":9007199254740993}`);
  expect(shown).toContain('of 3001 lines');
});
