import { isProject, type Project } from '../config/project.ts';
import type { Runtime } from '../config/runtime.ts';
import { clipped } from '../core/lines.ts';
import { total } from '../core/lists.ts';
import { dayOf } from '../core/time.ts';
import { UserError } from '../core/user-error.ts';
import { type Hit, pickHits, printHits } from '../search/hits.ts';
import type { Quote } from '../search/passages.ts';
import { type RankedPassage, rankPassages, type Searchable, termsIn } from '../search/rank-passages.ts';
import { phraseOf, type Term, termsOf } from '../search/terms.ts';
import { readIntactArtifact } from './artifact-file.ts';
import type { ArtifactInfo } from './index-log.ts';
import { listArtifacts } from './list.ts';
import { type Reach, WIDER } from './reach.ts';
import { type Candidates, candidatesFor } from './search-candidates.ts';
import { type IndexEntry, openSearchIndex } from './search-index.ts';
import { type ArtifactSource, sourceOf } from './source.ts';

interface SearchOptions {
  session?: string;
  /** The host's name for a tool, or a part of it, in any letter case. */
  tool?: string;
  /** Milliseconds since the epoch. */
  since?: number;
  /** Leave out other projects' artifacts. */
  here?: boolean;
  /** The most matching lines. */
  limit?: number;
  /** Read every artifact, however long that takes. */
  all?: boolean;
  reach?: Reach;
}

interface SearchHit extends Quote, Pick<ArtifactInfo, 'id' | 'subject' | 'tool' | 'session' | 'at'> {
  score: number;
  context: Quote[];
}

interface SearchResult {
  hits: SearchHit[];
  /** The artifacts within the filters. */
  artifacts: number;
  /** Whether every artifact that may match as well as the best hit was read. If not, `notes` says why. */
  complete: boolean;
  notes: string[];
  /** All of it for a reader, in 5,000 characters at most. */
  text: string;
}

const MAX_RESULT_CHARS = 5000;
const MAX_QUERY_CHARS = 2000;
const DEFAULT_HITS = 12;
/** The text that is ranked at one time, and all that one search reads unless it is told to read everything. */
const BATCH_CHARS = 1_000_000;
/** Opening a file costs about as much as ranking this much text. */
const CHARS_PER_FILE = 3000;
const RIVAL_SHARE = 0.8;
const INDEXING_MS = 20_000;

function isWithin(options: SearchOptions, project: Project, entry: IndexEntry): boolean {
  const { session = entry.session, tool = '', since = 0, here } = options;
  if (entry.session !== session || (here && !isProject(project, entry.project))) return false;
  return entry.at >= since && entry.tool.toLowerCase().includes(tool.toLowerCase());
}

interface Reading {
  sources: ArtifactSource[];
  /** How far down the list the reading got. */
  count: number;
  damaged: number;
}

function readBatch({ home, project }: Runtime, ids: readonly string[]): Reading {
  const reading: Reading = { sources: [], count: 0, damaged: 0 };
  for (let chars = 0; chars < BATCH_CHARS && reading.count < ids.length; reading.count++) {
    const artifact = readIntactArtifact(home, ids[reading.count] ?? '');
    const elsewhere = isProject(project, artifact?.project) ? '' : ', another project';
    if (artifact) reading.sources.push(sourceOf(artifact, `${dayOf(artifact.at)}${elsewhere}`));
    else reading.damaged++;
    chars += (artifact?.chars ?? 0) + CHARS_PER_FILE;
  }
  return reading;
}

/** Reads batch after batch and keeps only the artifacts that are in the lead, so that memory stays bounded. */
function readAll(runtime: Runtime, ids: readonly string[], terms: readonly Term[], limit: number): Reading {
  const reading = readBatch(runtime, ids);
  while (reading.count < ids.length) {
    const leaders = pickHits(rankPassages(reading.sources, terms).passages, limit, MAX_RESULT_CHARS);
    const next = readBatch(runtime, ids.slice(reading.count));
    reading.sources = [...new Set(leaders.map(({ source }) => source)), ...next.sources];
    reading.count += next.count;
    reading.damaged += next.damaged;
  }
  return reading;
}

/** When most of the query's words are nowhere, some may be misspelt. Gives each such word with its likely spelling. */
async function respellings(sources: Searchable[], terms: Term[], missing: Term[]): Promise<Map<string, string>> {
  const plainWords = (some: readonly Term[]): string[] =>
    some.flatMap((term) => (term.kind === 'word' ? term.words : []));
  const suspects = plainWords(missing).filter((word) => /^[a-z]{5,30}$/.test(word));
  if (suspects.length === 0 || suspects.length * 2 < plainWords(terms).length) return new Map();
  const { nearWord } = await import('../search/near-words.ts');
  const texts = sources.map(({ passages }) => passages.text);
  const pairs = suspects.slice(0, 3).map((word): [string, string] => [word, nearWord(word, texts) ?? word]);
  return new Map(pairs.filter(([word, near]) => word !== near));
}

function queryTerms(query: string): Term[] {
  if (query.length > MAX_QUERY_CHARS)
    throw new UserError(`The query is over the limit of ${MAX_QUERY_CHARS} characters.`);
  const [terms, phrase] = [termsOf(query), phraseOf(query)];
  if (!phrase) {
    throw new UserError(
      `"${clipped(query, 60)}" has no word or number to search for. For marks, use \`spillway show ID --grep\`.`,
    );
  }
  return terms.some(({ words }) => words.length === phrase.words.length) ? terms : [...terms, phrase];
}

function hitOf({ source, score, quote, context }: Hit<ArtifactSource>): SearchHit {
  const { id, subject, tool, session, at } = source.info;
  return { id, ...quote, score: Number(score.toFixed(2)), subject, tool, session, at, context };
}

/** How many artifacts that were not read may hold as much of the query as the best line does. */
function unreadRivals({ inOrder, weights }: Candidates, readCount: number, best?: RankedPassage<Searchable>): number {
  const held = best ? termsIn(best, [...weights.keys()]) : [];
  const bar = total(held, (term) => (term.words.length === 1 ? (weights.get(term) ?? 0) : 0));
  return inOrder.slice(readCount).filter(({ score }) => score > bar * RIVAL_SHARE).length;
}

function gapsOf(unread: number, skipped: number, pending: number, damaged: number): string[] {
  return [
    unread > 0 && `${unread} more artifacts may match and were not read. Narrow the search, or add --all.`,
    skipped > 0 &&
      `${skipped} more artifacts were not read, as none has these words whole. For a part of a word, add --all.`,
    pending > 0 && `${pending} artifacts are not indexed yet and were left out. Search again to include them.`,
    damaged > 0 && `${damaged} damaged artifacts were left out. Run \`spillway doctor\`.`,
  ].filter((gap) => gap !== false);
}

/** Finds the lines that best answer a question, or that hold a name, in the artifacts within reach. */
export async function searchArtifacts(
  runtime: Runtime,
  query: string,
  options: SearchOptions = {},
): Promise<SearchResult> {
  const { all = false, limit = DEFAULT_HITS, reach } = options;
  const terms = queryTerms(query);
  const deadline = runtime.now() + INDEXING_MS;
  const reached = reach && new Set(listArtifacts(runtime.home, { reach }).map(({ id }) => id));
  const isReached = (id: string): boolean => reached?.has(id) ?? true;
  const index = openSearchIndex(runtime.home, isReached, () => all || runtime.now() < deadline);
  const entries = index.entries.filter((entry) => isWithin(options, runtime.project, entry));
  const candidates = candidatesFor(terms, entries, runtime.project.key);
  const ids = candidates.inOrder.map(({ id }) => id);
  const { sources, count, damaged } = all ? readAll(runtime, ids, terms, limit) : readBatch(runtime, ids);
  const ranking = rankPassages(sources, terms);
  const spellings = await respellings(sources, terms, ranking.missing);
  const respelt = terms.map((term) => ({ ...term, words: term.words.map((word) => spellings.get(word) ?? word) }));
  const { passages } = spellings.size > 0 ? rankPassages(sources, respelt) : ranking;

  const unread = unreadRivals(candidates, count, passages[0]);
  const skipped = passages.length === 0 ? ids.length - count - unread : 0;
  const gaps = gapsOf(unread, skipped, index.pending, index.damaged + damaged);
  const notes = [...Array.from(spellings, ([word, near]) => `Read "${word}" as "${near}".`), ...gaps];
  const footer = notes.map((note) => `\n[${note}]`).join('');
  const hits = pickHits(passages, limit, MAX_RESULT_CHARS - footer.length - 1);
  const nothing = reach
    ? `No line matches in the ${entries.length} artifacts ${reach.sessions ? 'of this session' : 'that belong to no session'}. Try other words. ${WIDER}`
    : nothingFound(count - damaged, entries.length, index.entries.length);
  const text = `${printHits(hits) || nothing}${footer}`;
  return { hits: hits.map(hitOf), artifacts: entries.length, complete: gaps.length === 0, notes, text };
}

function nothingFound(read: number, withinFilters: number, stored: number): string {
  if (stored === 0) return 'Nothing is stored here yet. Try: spillway run -- ls -lR /usr/share';
  if (withinFilters === 0)
    return 'No artifact is within these filters. `spillway list --json` shows sessions and tools.';
  return `No line matches in ${read} artifacts. Try other words.`;
}
