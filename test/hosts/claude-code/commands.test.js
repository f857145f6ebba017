import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { CLIENTS, drive } from './drive.js';

const COMMANDS = ['memory', 'skill', 'context', 'compress', 'stats', 'show', 'advise'];
const DONE = { text: 'Done.' };
const bash = (command) => ({ tool: 'Bash', input: { command } });

describe.each([CLIENTS.current, CLIENTS.noMods])('%s', (client) => {
  test('slash commands cost no context until they are used', async () => {
    const { requests, events } = await drive({ prompt: 'Hello', steps: [DONE] }, client);
    // A file named skill.md among the others would turn their whole folder into one command.
    const offered = events.find(({ subtype }) => subtype === 'init').slash_commands;
    expect(offered).toEqual(expect.arrayContaining(COMMANDS.map((name) => `spillway:${name}`)));
    const everything = JSON.stringify(requests.map(({ body }) => body));
    expect(everything).toContain('Hello');
    for (const name of COMMANDS) expect(everything).not.toContain(`spillway:${name}`);
  });

  test('a slash command runs its own command with no prompt, and nothing else', async () => {
    const { toolResults } = await drive(
      {
        prompt: '/spillway:skill run debug symptom=500 on $HOME',
        steps: [
          bash("spillway skill run debug 'symptom=500 on $HOME'"),
          bash('spillway skill list'),
          bash('spillway skill delete debug'),
          DONE,
        ],
      },
      client,
    );
    expect(toolResults[0].seen).toContain('Find and fix this fault: 500 on $HOME');
    expect(toolResults.map(({ prompted }) => prompted)).toEqual([false, false, true]);
  });

  test('a long session is summarised as it ends, and /compress names that session', async () => {
    const { cli, sent } = await drive(
      {
        files: { 'notes.txt': 'Refunds go back to the card that paid for the order.\n'.repeat(900) },
        prompt: ['Add refunds to checkout. Never change the Order type.', '/spillway:compress'],
        steps: [
          { tool: 'Read', input: { file_path: '{{project}}/notes.txt' } },
          { text: 'We decided on a table.' },
          DONE,
        ],
        env: { SPILLWAY_COMPRESSION_THRESHOLD: '500' },
      },
      client,
    );
    const [summary] = JSON.parse((await cli(['compress', 'list', '--json'])).stdout);
    expect(summary.title).toBe('Add refunds to checkout. Never change the Order type.');
    expect(summary.text).toContain('We decided on a table.');
    expect(summary.text).not.toMatch(/system-reminder|command-name|single quotes/);
    if (client === CLIENTS.noMods) expect(sent.at(-1)).toContain(`spillway compress session ${summary.id}`);
    else expect(sent).toHaveLength(2);
  });
});

test('without mods, arguments reach the model as text, and no shell sees them', async () => {
  const words = "it's $(touch one) `touch two`; touch three";
  const prompt = [...COMMANDS.map((name) => `/spillway:${name} ${words}`), '/spillway:memory save k !`touch four`'];
  const { sent, root } = await drive({ prompt, steps: prompt.map(() => DONE) }, CLIENTS.noMods);
  COMMANDS.forEach((name, at) => {
    expect(sent[at].split(`Run \`spillway ${name}\` once`)[1]).toContain(`Arguments: ${words}`);
  });
  expect(sent.at(-1)).toContain('`touch four`');
  expect(['one', 'two', 'three', 'four'].filter((name) => existsSync(join(root, 'project', name)))).toEqual([]);
});

test('the mod answers them with no request, and no shell', async () => {
  const words = 'it\'s  "$(touch one)" --no-verify';
  const commands = ['', ':stats', ':advise', `:memory save hooks ${words} -p archive`, ':memory get hooks', ':skill'];
  const { requests, events, root, sent } = await drive({
    prompt: [...commands.map((rest) => `/spillway${rest}`), 'Hello'],
    steps: [DONE],
  });
  const shown = JSON.stringify(events);
  for (const text of ['Spillway is on', 'Saved memory hooks (archive)', 'to advise from']) {
    expect(shown).toContain(text);
    expect(JSON.stringify(requests)).not.toContain(text);
  }
  expect(shown).toContain(JSON.stringify(words).slice(1, -1));
  expect(requests).toHaveLength(1);
  // The client sends the name of every command that was run.
  expect(sent[0]).not.toMatch(/no-verify|local-command-stdout/);
  expect(existsSync(join(root, 'project/one'))).toBe(false);
});

test('/spillway:context gives the model what it prints, with the next prompt', async () => {
  const prompt = ['/spillway:memory save refunds They go to the card', '/spillway:context refunds', 'Hello'];
  const { sent } = await drive({ prompt, steps: [DONE] });
  expect(sent.map((text) => text.split('They go to the card').length - 1)).toEqual([1]);
});
