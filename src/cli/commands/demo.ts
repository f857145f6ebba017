import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fetchWithin } from '../../artifacts/fetch.ts';
import { searchArtifacts } from '../../artifacts/search.ts';
import { takeNotes } from '../../compression/notes/notes.ts';
import { userMessages } from '../../compression/notes/user-messages.ts';
import { situationOf } from '../../compression/situation.ts';
import { toolUsesOf } from '../../compression/tool-uses.ts';
import { openRuntime, type Runtime } from '../../config/runtime.ts';
import { percentOf, wholeFigure } from '../../core/figures.ts';
import { UserError } from '../../core/user-error.ts';
import { emptyMessage, type Message } from '../../sessions/message.ts';
import { pluginRoot, SpillwayCommand, usageOf } from '../command.ts';
import { spillOutsideHost } from '../outside-host.ts';

const SAMPLE = { file: 'demo-output.txt', command: 'go test -v ./...', exitCode: 1 } as const;
/** A passing test, so the preview has no reason to show it. */
const HIDDEN_TEST = 'TestQueueProrateDeposit';
const PROMPT = 'Migrate the orders. Never touch the ledger table.';
const RUN = 'sh dry-run.sh 2>&1 | tail -20';
const CONVERSATION: Message[] = [
  { ...emptyMessage('user'), text: PROMPT, typed: [{ source: 'prompt', text: PROMPT }] },
  {
    ...emptyMessage('assistant'),
    calls: [{ id: '1', name: 'Bash', kind: 'shell', command: RUN, input: { command: RUN } }],
  },
  {
    ...emptyMessage('user'),
    results: [{ callId: '1', isError: false, text: 'rows to move: 48213\nerror: column legacy_id is still in use' }],
  },
];

function notesOnConversation(runtime: Runtime): string {
  const empty = situationOf({ ...runtime, reader: undefined }, { host: 'demo', session: 'demo', cwd: runtime.cwd });
  const said = userMessages(CONVERSATION, empty.mask);
  const situation = { ...empty, messages: CONVERSATION, uses: toolUsesOf(CONVERSATION), said };
  return takeNotes(situation, { can: { cliCommand: 'spillway' } });
}

export class DemoCommand extends SpillwayCommand {
  static override usage = usageOf('demo', {
    description: 'Shorten a sample log, find a hidden line again, and fetch a result back after a compaction',
    details: 'It needs no agent. It runs with the default settings in a scratch store, which it removes.',
    examples: [['See the main jobs once', '$0 demo']],
  });

  async execute(): Promise<void> {
    const scratch = mkdtempSync(join(tmpdir(), 'spillway-demo-'));
    try {
      await this.play(openRuntime(scratch, { SPILLWAY_HOME: join(scratch, 'store') }));
    } finally {
      rmSync(scratch, { recursive: true, force: true });
    }
  }

  private async play(runtime: Runtime): Promise<void> {
    const text = readFileSync(join(pluginRoot(), SAMPLE.file), 'utf8');
    const result = {
      tool: 'shell',
      toolName: 'demo',
      subject: SAMPLE.command,
      text,
      exitCode: SAMPLE.exitCode,
    } as const;
    const spilled = spillOutsideHost(result, runtime, (warning) => this.context.stderr.write(warning));
    if (!spilled) throw new UserError(`The demo needs room for a scratch store in ${tmpdir()}.`);
    this.print(`1. An agent runs \`${SAMPLE.command}\`. Spillway stores the output, and the model gets this:\n`);
    this.print(`\n${spilled.shown}\n\n`);

    const found = await searchArtifacts(runtime, HIDDEN_TEST, {});
    this.print(`2. What was hidden can be found again:\n\n$ spillway search ${HIDDEN_TEST}\n${found.text}\n\n`);

    const count = (await import('../../analytics/token-count.ts')).tokenCounter('o200k_base');
    const [whole, preview, search] = [count(text).tokens, count(spilled.shown).tokens, count(found.text).tokens];
    const saved = whole - preview - search;
    const notes = notesOnConversation(runtime);
    const fetched = await fetchWithin(runtime, { sessions: ['demo'] }, { query: RUN });
    this.print(
      [
        `3. The output is ${wholeFigure(whole)} tokens (o200k_base), the preview ${wholeFigure(preview)} and the search ${wholeFigure(search)}.`,
        `   Saved: ${wholeFigure(saved)} tokens, or ${percentOf(saved, whole)}% of this output.`,
        '',
        `4. Later the agent’s client replaces the conversation with a summary. Spillway adds these notes to it:\n\n${notes}\n`,
        `5. The summary dropped that run’s output, and one step brings it back:\n\n$ spillway show --run '${RUN}'\n${fetched.text}\n`,
        'Previews save little of a bill, as most outputs are small and agents cut long ones themselves.',
        '`spillway replay` gives the whole saving for your own sessions, and `spillway install` adds Spillway to your agents.',
        'The demo’s store has been removed.',
      ].join('\n'),
    );
  }
}
