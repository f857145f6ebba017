import { countedForModel } from '../../core/figures.ts';
import { groupedBy } from '../../core/lists.ts';
import { charsIn, type Line, windowOf } from '../line.ts';
import { firstOfEach, inTurns, shareOf, smallestFirst } from '../lists.ts';
import { indexChars, indexOfPaths } from '../path-index.ts';
import { endOfRun, type Hints, MAX_PICKS, type Pick, picksOf, type Shape } from '../plan.ts';
import { templateOf } from '../template.ts';
import { definedName } from './definitions.ts';

const NUMBERED_HIT = /^((?:[A-Za-z]:)?[^\s:][^:]{0,250}):\d+:/;
const BARE_HIT = /^((?:[A-Za-z]:)?[^\s:]{1,250}):/;
const CONTEXT = /^(?:--$|[^\s:]{1,250}-\d+-|Binary file )/;
const HIT_UNDER_HEADING = /^\d+[:-]/;
/** A path may hold spaces, but a first word such as `[3/40]` or `12/03` is a counter or a date. */
const PATH = /^(?![[(]?[\d/.]+[\])]? )(?=.*[A-Za-z])(?:[^\s:]*[./\\][^:]*|\w+file)$/;
const START_OF_A_TIME = /[ T]\d\d$|\/\d{4}$/;
const DIAGNOSTIC = /:\d+:(?:\d+:)? ?(?:(?:fatal )?error|warning|note|info|style|[A-Z]{1,4}\d{2,4}|[CRWEF]:)[\s:[]/i;
const POSITIONED_MESSAGE = /^[^:]+:\d+:(?:\d+:)? \S/;
const SEARCH_COMMAND = /(?:^|[\s;&|(])(?:[ef]?grep|rg|ag|ack)\s/;
const HIT_WIDTH_CHARS = 240;
const MORE_LABEL_CHARS = 10;
const COUNT_CHARS = 4;
const MAX_HITS_COMPARED = 30_000;
const MAX_UNUSUAL_HITS = 20;

interface Hit {
  path: string;
  line: Line;
  heading?: Line;
}

export function isSearch({ tool, subject }: Hints): boolean {
  return tool === 'search' || SEARCH_COMMAND.test(subject.slice(0, 2000));
}

/** Gives a reader of the path that starts a line. Hits come file by file, so it first tries the last path it found. */
function pathReader(bareCounts: boolean): (text: string) => string | undefined {
  let last: string | undefined;
  return (text) => {
    if (last !== undefined && text[last.length] === ':' && text.startsWith(last)) return last;
    const path = (NUMBERED_HIT.exec(text) ?? (bareCounts ? BARE_HIT.exec(text) : null))?.[1];
    last = path !== undefined && PATH.test(path) && !START_OF_A_TIME.test(path) ? path : undefined;
    return last;
  };
}

function isHeading(lines: readonly Line[], at: number): boolean {
  return HIT_UNDER_HEADING.test(lines[at + 1]?.text ?? '') && PATH.test(windowOf(lines[at]?.text ?? ''));
}

export function hitsIn(lines: readonly Line[], bareCounts: boolean): Hit[] {
  const found: Hit[] = [];
  const pathIn = pathReader(bareCounts);
  let heading: Line | undefined;
  for (let at = 0; at < lines.length; at++) {
    const line = lines[at] as Line;
    const path = heading ? /^\d+:/.test(line.text) && heading.text : pathIn(line.text);
    if (path) found.push({ path, line, heading });
    else if (isHeading(lines, at)) heading = line;
  }
  return found;
}

/** The matched text, without its path and line number. */
function contentOf({ path, line, heading }: Hit): string {
  return line.text.slice(heading ? 0 : path.length + 1).replace(/^\d+:/, '');
}

/** Compilers and linters print the same prefix, and their lines must be read as failures and warnings. */
function areDiagnostics(found: readonly Hit[], searched: boolean): boolean {
  if (shareOf(found, ({ line }) => DIAGNOSTIC.test(windowOf(line.text))) > 0.3) return true;
  return !searched && shareOf(found, ({ line }) => POSITIONED_MESSAGE.test(windowOf(line.text))) > 0.7;
}

/** Among hits that are much alike, those that are not; and among uses, the definitions. */
function unusualIn(found: readonly Hit[]): Hit[] {
  const kinds = smallestFirst(groupedBy(found, (hit) => templateOf(contentOf(hit))).values());
  const unlike = kinds.length < found.length / 3 ? kinds.filter((kind) => kind.length <= 3).flat() : [];
  const definitions = found.filter((hit) => definedName(windowOf(contentOf(hit))));
  return inTurns([definitions.length < found.length / 5 ? definitions : [], unlike], MAX_UNUSUAL_HITS);
}

/** Files take turns. After each one's first hit, text that was not seen before comes ahead of repeats. */
function inOrderOfNews(found: readonly Hit[], files: readonly Hit[][]): Hit[] {
  const news = new Set(firstOfEach(found, (hit) => contentOf(hit).trim()));
  const isNews = (hit: Hit, at: number): boolean => at === 0 || news.has(hit);
  const fresh = files.map((file) => file.filter(isNews));
  const repeats = files.map((file) => file.filter((hit, at) => !isNews(hit, at)));
  return [...inTurns(fresh, MAX_PICKS), ...inTurns(repeats, MAX_PICKS)].slice(0, MAX_PICKS);
}

/** The lines that follow a file's first hit, without the path that it gives. They are shown only beneath it. */
function withoutRepeatedPaths(lines: readonly Line[], pathOf: (line: Line) => string | undefined): Line[] {
  let first: { line: Line; path: string } | undefined;
  return lines.map((line) => {
    const path = pathOf(line);
    if (path && path !== first?.path) first = { line, path };
    if (!first || first.line === line || !line.text.startsWith(first.path)) return line;
    const text = line.text.slice(first.path.length);
    return /^(?::|-\d+-)/.test(text) ? { ...line, text, parent: first.line } : line;
  });
}

export const hits: Shape = {
  extent(lines, start, hints) {
    const first = lines[start]?.text ?? '';
    if (isHeading(lines, start)) {
      let end = start;
      while (isHeading(lines, end)) {
        end = endOfRun(lines, end + 1, (text) => HIT_UNDER_HEADING.test(text) || text === '--' || text === '');
      }
      return end;
    }
    if (!first.includes(':') || !pathReader(true)(first)) return start;
    const pathIn = pathReader(isSearch(hints));
    return endOfRun(lines, start, (text) => pathIn(text) !== undefined || CONTEXT.test(text));
  },

  plan(lines, hints) {
    const found = hitsIn(lines, isSearch(hints));
    if (found.length === 0 || areDiagnostics(found, isSearch(hints))) return undefined;
    const files = groupedBy(found, ({ path }) => path);
    const compared = found.slice(0, MAX_HITS_COMPARED);
    const offset = lines[0]?.number ?? 0;
    const pathAt = new Array<string | undefined>(lines.length);
    for (const { line, path } of found) pathAt[line.number - offset] = path;
    const short = withoutRepeatedPaths(lines.slice(0, MAX_HITS_COMPARED), (line) => pathAt[line.number - offset]);
    const pickOf = ({ line }: Hit, purpose: Pick['purpose']): Pick => ({
      purpose,
      lines: [short[line.number - offset] ?? line],
      width: HIT_WIDTH_CHARS,
    });
    for (const { line, heading } of found) line.parent = heading;
    const firsts = [...files.values()].map(([hit]) => (hit as Hit).line);
    const firstsFit = charsIn(firsts) + 2 * files.size * MORE_LABEL_CHARS <= hints.maxChars;
    return {
      rule: 'search-hits',
      lines,
      quotesFiles: true,
      form: short.some((line, at) => line !== lines[at]) ? 'each path given once' : undefined,
      labelChars: firstsFit ? files.size * MORE_LABEL_CHARS : indexChars([...files.keys()]) + files.size * COUNT_CHARS,
      picks: [
        ...unusualIn(compared).map((hit) => pickOf(hit, 'odd')),
        ...inOrderOfNews(compared, [...files.values()]).map((hit, at) =>
          pickOf(hit, at < files.size ? 'outline' : 'body'),
        ),
        ...picksOf('body', short, HIT_WIDTH_CHARS),
      ],
      remarks: () => [
        `${countedForModel(found.length, 'hit')} in ${countedForModel(files.size, 'file')}; one file's can be asked for by name (--file)`,
      ],
      labelGaps(gaps, room) {
        const hidden = gaps.map((gap) => {
          const paths = groupedBy(gap, ({ number }) => pathAt[number - offset] ?? '');
          paths.delete('');
          const above = pathAt[(gap[0]?.number ?? 0) - offset - 1] ?? '';
          const more = paths.get(above)?.length ?? 0;
          paths.delete(above);
          return { more, files: [...paths].map(([path, { length }]) => ({ path, count: length })) };
        });
        const unnamed = hidden.map(({ files }) => files);
        const index = indexOfPaths(unnamed, room - 10 * gaps.length);
        return hidden.map(({ more }, at) => [more > 0 && `${more} more`, index[at]].filter(Boolean).join(', '));
      },
    };
  },
};
