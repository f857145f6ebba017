import { expect, test } from 'vitest';
import { DEFAULT_SETTINGS } from '../../src/config/schema.ts';
import { entriesIn, withDescriptions } from '../../src/hosts/claude-code/listing-text.ts';
import { briefly, isListedBriefly, noteListed, noteUsesIn } from '../../src/prompt-cache/brief-listings.ts';
import { newToolHistory } from '../../src/prompt-cache/defer-tools.ts';

const DAY = 86_400_000;
const MORE = 'Use it whenever the user mentions invoices, receipts or refunds of any kind.';
const SKILL = { kind: 'skill', name: 'shop:billing' };
const listed = noteListed(newToolHistory(), [SKILL], 0);
const isBrief = (history, { days = 14, entry = SKILL, ...settings } = {}) =>
  isListedBriefly(entry, history, days * DAY, { ...DEFAULT_SETTINGS, ...settings });

test('only what has been listed for two weeks, and is not the project’s own, is listed briefly', () => {
  expect(isBrief(listed)).toBe(true);
  expect(isBrief(noteListed(listed, [SKILL], 13 * DAY))).toBe(true);
  expect(isBrief(listed, { days: 13 })).toBe(false);
  expect(isBrief(newToolHistory(), { days: 1000 })).toBe(false);
  expect(isBrief(listed, { entry: { ...SKILL, isOwn: true } })).toBe(false);
  expect(isBrief(listed, { 'promptCache.briefListings': false })).toBe(false);
});

test('one use, by the model or the user and under either name, keeps it whole for good', () => {
  const after = (message) => isBrief(noteUsesIn(listed, [{ calls: [], at: 0, ...message }]), { days: 400 });
  expect(after({ calls: [{ kind: 'skill', target: 'shop:billing' }] })).toBe(false);
  expect(after({ typed: [{ source: 'command', about: '/billing' }] })).toBe(false);
  expect(after({ calls: [{ kind: 'agent', target: 'shop:billing' }] })).toBe(true);
});

test.each([
  [`Makes bills. ${MORE}`, 'Makes bills. […]'],
  [
    `Makes bills (e.g. in Next.js 14.2, etc. as asked).\n${MORE}`,
    'Makes bills (e.g. in Next.js 14.2, etc. as asked). […]',
  ],
  [`Say "bill me." ${MORE}`, 'Say "bill me." […]'],
  [`請求書を作る。${MORE}`, '請求書を作る。 […]'],
  ['Makes bills. And more.', 'Makes bills. And more.'],
  [MORE, MORE],
])('the first sentence of %j', (description, brief) => {
  expect(briefly(description)).toBe(brief);
  expect(briefly(brief)).toBe(brief);
});

test('a listing keeps its heading, its bare names and its closing words', () => {
  const skills = 'Skills:\n\n- a:b: One.\n- a list item\nTwo.\n- bare\n- my skill: Three.\n\nClosing words.';
  expect(withDescriptions('skill', skills, () => '$&')).toBe(
    'Skills:\n\n- a:b: $&\n- bare\n- my skill: $&\n\nClosing words.',
  );
  const agents = 'Agents:\n- a: One.\n\n- Note: two. (Tools: Read)\n- b: Three. (Tools: *)\n\nClosing words.';
  expect(entriesIn('agent', agents).map(({ name }) => name)).toEqual(['a', 'b']);
  expect(withDescriptions('agent', agents, ({ description }) => description)).toBe(agents);
});
