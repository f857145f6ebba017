// Drives the interactive client in a private tmux server, and keeps what the screen showed after each input.
import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';

export async function driveTerminal({ claude, args, scenario, session, nextInput, api, root, spawnOptions }) {
  const { cwd, env } = spawnOptions;
  const state = join(env.CLAUDE_CONFIG_DIR, '.claude.json');
  // A scenario's setup may have run the client already.
  const known = existsSync(state) ? JSON.parse(readFileSync(state, 'utf8')) : {};
  if (!known.hasCompletedOnboarding) {
    writeFileSync(
      state,
      JSON.stringify({
        ...known,
        hasCompletedOnboarding: true,
        theme: 'dark',
        projects: { [cwd]: { hasTrustDialogAccepted: true } },
        customApiKeyResponses: { approved: [env.ANTHROPIC_API_KEY?.slice(-20)], rejected: [] },
      }),
    );
  }
  const socket = join(root, `tmux-${session.screens.length}`);
  const tmux = (...words) =>
    execFileSync('tmux', ['-u', '-S', socket, ...words], {
      cwd,
      env: { ...env, TERM: 'xterm-256color' },
      encoding: 'utf8',
    });
  const screen = () =>
    tmux('capture-pane', '-p')
      .replace(/\n{3,}/g, '\n\n')
      .trim();
  const deadline = Date.now() + (scenario.timeoutMs ?? 120_000);
  const until = async (isDone) => {
    while (!isDone() && Date.now() < deadline) await sleep(150);
  };

  tmux('new-session', '-d', '-x', '160', '-y', '50', claude, ...args, ';', 'set', 'remain-on-exit', 'on');
  await until(() => screen().includes('❯'));
  await sleep(1500);
  while (Date.now() < deadline) {
    const input = await nextInput();
    if (input === undefined) break;
    if (input.after) await until(() => screen().includes(input.after));
    const before = api.requests.length;
    const text = typeof input === 'string' ? input : input.type;
    if (text) {
      tmux('send-keys', '-l', text);
      await sleep(500);
      tmux('send-keys', 'Enter');
    }
    if (input.keys) tmux('send-keys', ...input.keys);
    const hasAnswered = () =>
      api.requests.slice(before).some(({ lane, stop }) => lane === 'main' && stop === 'end_turn');
    if (typeof input === 'string' && !input.startsWith('/')) await until(hasAnswered);
    await sleep(scenario.settleMs ?? 1500);
    session.screens.push(screen());
  }
  await sleep(scenario.lingerMs ?? 0);
  session.screens.push(screen());
  session.exitCode = Date.now() < deadline ? 0 : 1;
  tmux('send-keys', 'C-c');
  await sleep(300);
  tmux('send-keys', 'C-c');
  await sleep(1500);
  tmux('kill-server');
}
