import { Option } from 'clipanion';
import { DateTime } from 'luxon';
import { rawExcerptOf } from '../../artifacts/excerpt.ts';
import { listArtifacts } from '../../artifacts/list.ts';
import { prune } from '../../artifacts/prune.ts';
import { type Reach, WIDER } from '../../artifacts/reach.ts';
import { searchArtifacts } from '../../artifacts/search.ts';
import { openWanted, printShown, type ShowRequest, showArtifacts } from '../../artifacts/show.ts';
import type { Runtime } from '../../config/runtime.ts';
import { clipped } from '../../core/lines.ts';
import { UserError } from '../../core/user-error.ts';
import { timeArgument, wholeArgument } from '../arguments.ts';
import { callersReach } from '../caller.ts';
import { ReportCommand, usageOf } from '../command.ts';
import { table } from '../table.ts';

abstract class StoreCommand extends ReportCommand {
  everywhere = Option.Boolean('--everywhere', false, {
    description: 'In an agent’s shell, look beyond its session, as a terminal always does.',
  });

  protected reach(runtime: Runtime): Reach | undefined {
    return this.everywhere ? undefined : callersReach(runtime, 'isTTY' in this.context.stdin);
  }
}

export class ShowCommand extends StoreCommand {
  static override usage = usageOf('show', {
    description: 'Print stored outputs, or parts of them',
    details: `
      Takes one id or several. Prints about 20,000 characters at most, then the command for the rest. The start of an id is enough. Terminal
      codes are left out; --raw keeps them, and has no bound.

      A pattern is a JavaScript regular expression of up to 1,000 characters, and is stopped after 3 seconds. In a
      line of over 2,000 characters, --grep prints the surroundings of each match as LINE:COLUMN, and --column reads
      on from there. The options that pick a failure, pick a file or fold use the built-in rules only.

      --path takes a JSONPath (RFC 9535), and prints each value on a line. JSON Lines count as one array.
    `,
    examples: [
      ['A range of lines', '$0 show k3v9x2ab --lines 40-80'],
      ['Matching lines, with two on each side', "$0 show k3v9 --grep 'FAIL|Error' -C 2"],
      ['One failed test in full', '$0 show k3v9 --failure test_rounds_cents'],
      ['Some values of stored JSON', `$0 show k3v9 --path '$.items[?@.state=="open"].title'`],
      ['The latest result of a command', "$0 show --run 'npm test'"],
      ['All of it, exactly as stored', '$0 show k3v9x2ab --raw > build.log'],
    ],
  });

  ids = Option.Rest({ name: 'ID' });
  run = Option.String('--run', { description: 'In place of an id, a command or a path, or some words of it.' });
  lines = Option.String('--lines', { description: 'Only these lines: 40-80, 40- or 40.' });
  column = Option.String('--column', { description: 'Start at this character of the first line.' });
  grep = Option.String('--grep', { description: 'Only lines that match this regular expression.' });
  ignoreCase = Option.Boolean('-i,--ignore-case', false, { description: 'Match in any letter case.' });
  around = Option.String('-C,--context', { description: 'Lines to add on each side of a match.' });
  fold = Option.Boolean('--fold', false, {
    description: 'Leave out passing tests, progress, library frames and repeats.',
  });
  failure = Option.String('--failure', { description: 'Only the failures with this text in their names.' });
  file = Option.String('--file', { description: 'Only this file’s hunks or search hits.' });
  jsonPath = Option.String('--path', { description: 'Only the values of stored JSON at this JSONPath.' });
  raw = Option.Boolean('--raw', false, { description: 'The stored text alone, with no frame and no bound.' });

  async execute(): Promise<number> {
    if (this.raw && this.json) throw new UserError('Give --raw or --json, not both.');
    const { runtime } = this;
    const request: ShowRequest = {
      id: this.ids.join(' '),
      run: this.run,
      path: this.jsonPath,
      reach: this.reach(runtime),
      lines: this.lines,
      column: wholeArgument('--column', this.column ?? '1', 1),
      grep: this.grep,
      ignoreCase: this.ignoreCase,
      context: wholeArgument('--context', this.around ?? '0', 0),
      fold: this.fold,
      failure: this.failure,
      file: this.file,
    };
    if (this.raw) {
      for (const artifact of await openWanted(runtime.home, request))
        this.context.stdout.write(rawExcerptOf(artifact, request));
      return 0;
    }
    const shown = await showArtifacts(runtime.home, request);
    const records = shown.map((one) => {
      if ('error' in one) return one;
      const { finalNewline: _finalNewline, ...info } = one.artifact;
      return { ...info, lines: one.lines, next: one.next ?? null };
    });
    this.report(records.length === 1 ? records[0] : records, () => printShown(shown, ({ more }) => more));
    return shown.some((one) => 'error' in one) ? 1 : 0;
  }
}

export class SearchCommand extends StoreCommand {
  static override usage = usageOf('search', {
    description: 'Find lines in stored outputs',
    details: `
      Prints the best lines as ID:LINE, with the lines around the first few, in 5,000 characters at most. A query is a
      question, a name, a path or a pasted message, in any script, of up to 2,000 characters.

      Rare words count most. Other forms of a word match, as do other spellings of a name (\`cart_total\`,
      \`cartTotal\`) and the start of a word or hash. Marks alone, such as \`=>\`, need \`show --grep\`.

      The first search after many new outputs is slow, as it builds the index; past 20 seconds it stops, and the next
      carries on. A search opens the most promising outputs, up to about a million characters, and says when that may
      have missed a line (\`complete: false\` in the JSON). Rarer words, a filter or --all then help. The middle of a
      word is sure to be found only with --all.
    `,
    examples: [
      ['Ask a question', '$0 search which version of express is installed'],
      ['Look for a name in today’s commands', '$0 search ECONNREFUSED --tool Bash --since 1d'],
    ],
  });

  query = Option.Rest({ name: 'QUERY', required: 1 });
  session = Option.String('--session', { description: 'Only this session.' });
  tool = Option.String('--tool', { description: 'Only tools with this in their name, such as Bash or mcp.' });
  since = Option.String('--since', { description: 'Only since an age (12h) or a date.' });
  here = Option.Boolean('--here', false, { description: 'Only this project.' });
  limit = Option.String('--limit', { description: 'At most this many matching lines (12).' });
  all = Option.Boolean('--all', false, { description: 'Read every artifact, however long that takes.' });

  async execute(): Promise<void> {
    const { runtime } = this;
    const { text, ...result } = await searchArtifacts(runtime, this.query.join(' '), {
      session: this.session,
      tool: this.tool,
      since: this.since === undefined ? undefined : timeArgument('--since', this.since, runtime.now()),
      here: this.here,
      limit: this.limit === undefined ? undefined : wholeArgument('--limit', this.limit, 1),
      all: this.all,
      reach: this.reach(runtime),
    });
    this.report(result, () => text);
  }
}

const DEFAULT_TABLE_ROWS = 20;

export class ListCommand extends StoreCommand {
  static override usage = usageOf('list', {
    description: 'List stored outputs, newest first',
    examples: [['The last hour’s', '$0 list --since 1h']],
  });

  session = Option.String('--session', { description: 'Only this session.' });
  since = Option.String('--since', { description: 'Only since an age (12h) or a date.' });
  limit = Option.String('--limit', { description: `At most this many (${DEFAULT_TABLE_ROWS}; all with --json).` });

  async execute(): Promise<void> {
    const { runtime } = this;
    const { home, now } = runtime;
    const defaultLimit = this.json ? undefined : DEFAULT_TABLE_ROWS;
    const reach = this.reach(runtime);
    const artifacts = listArtifacts(home, {
      reach,
      session: this.session,
      since: this.since === undefined ? undefined : timeArgument('--since', this.since, now()),
      limit: this.limit === undefined ? defaultLimit : wholeArgument('--limit', this.limit, 1),
    });
    this.report(artifacts, () => {
      if (artifacts.length === 0 && reach) return `Nothing within this session’s reach is stored. ${WIDER}`;
      if (artifacts.length === 0) return 'Nothing is stored here yet. Try: spillway run -- ls -lR /usr/share';
      const rows = artifacts.map(({ id, at, exitCode, lineCount, subject }) => {
        const when = DateTime.fromMillis(at).toFormat('yyyy-MM-dd HH:mm');
        return [id, when, exitCode ?? '-', lineCount, clipped(subject, 70)];
      });
      return table(['id', 'when', 'exit', 'lines', 'source'], rows);
    });
  }
}

const megabytes = (bytes: number): string => `${(bytes / 1e6).toFixed(1)} MB`;

export class PruneCommand extends ReportCommand {
  static override usage = usageOf('prune', {
    description: 'Remove old artifacts now',
    details:
      'Removes what belongs to sessions that their host no longer keeps, and applies `maxArtifactAgeDays`, `maxStoredArtifacts` and `maxStoreMegabytes`, as the start of a session does by itself.',
    examples: [['See what a one-day limit would remove', 'SPILLWAY_MAX_ARTIFACT_AGE_DAYS=1 $0 prune --dry-run']],
  });

  dryRun = Option.Boolean('--dry-run', false, { description: 'Only say what would go.' });

  async execute(): Promise<void> {
    const result = prune(this.runtime, this.dryRun);
    const { removed, removedBytes, kept, keptBytes, live, resumable } = result;
    this.report(
      result,
      () =>
        `${this.dryRun ? 'Would remove' : 'Removed'} ${removed} (${megabytes(removedBytes)}). ` +
        `Kept ${kept} (${megabytes(keptBytes)}); ${live + resumable} belong to sessions that are live or can be resumed.`,
    );
  }
}
