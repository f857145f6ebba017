import { utimesSync } from 'node:fs';
import { expect, test } from 'vitest';
import { shortenListing } from '../../src/hosts/claude-code/tasks/listings.ts';
import { handle as recall } from '../../src/memory/descriptions.ts';
import { call, reply, writeTranscript } from '../analytics/usage/transcripts.js';
import { sandbox } from '../support/sandbox.js';

const REST = 'Use it for customs declarations, Incoterms and tariff codes of parcels.';
const NAMES = ['mine', 'used', 'managed', 'unknown'];
const SOURCES = { mine: 'userSettings', used: 'plugin', managed: 'policySettings' };
const LISTING = NAMES.map((name) => `- ${name}: Ships. ${REST}`).join('\n');
const origin = (session, transcript) => ({ host: 'claude-code', session, transcript });

/** A user who has just installed Spillway, and whose one earlier session ended so many days ago. */
function newUser(days) {
  const box = sandbox();
  const transcript = writeTranscript(box, [
    { type: 'attachment', attachment: { type: 'skill_listing', content: LISTING } },
    reply('a', { read: 20_000, content: [call('c1', 'Skill', { skill: 'used' })] }),
  ]);
  const endedAt = Date.now() / 1000 - days * 86_400;
  utimesSync(transcript, endedAt, endedAt);
  const ask = { kind: 'skill', text: LISTING, sources: SOURCES, prompt: 'Hello' };
  const { text } = shortenListing(box.runtime(), origin('session-new'), ask);
  return { box, transcript, brief: NAMES.filter((name) => text.includes(`- ${name}: Ships. […]`)) };
}

test('earlier transcripts say what has gone unused, and only the user’s own are shortened', () => {
  expect(newUser(15).brief).toEqual(['mine']);
  expect(newUser(13).brief).toEqual([]);
});

test('a fork is given the descriptions that its parent lacks, and a session with no listing yet none', () => {
  const { box, transcript } = newUser(15);
  const given = (from, room = 5000) =>
    recall({ origin: from, text: 'Which tariff codes for customs?' }, box.runtime(), room)?.text;
  expect(given(origin('session-new'), 100)).toBeUndefined();
  expect(given(origin('session-fork', transcript))).toContain(`- skill mine: Ships. ${REST}`);
  expect(given(origin('session-empty', `${transcript}.none`))).toBeUndefined();
});
