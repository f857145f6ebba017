import { linkByIndent } from '../headings.ts';
import { charsIn, indentOf, isBlank, type Line, windowOf } from '../line.ts';
import { inLevels, shareOf } from '../lists.ts';
import { type Block, blocksIn } from '../log/blocks.ts';
import { planCauses } from '../log/causes.ts';
import { RECORD_NAME, rarePicks } from '../log/rare-lines.ts';
import type { Log } from '../log/read-log.ts';
import { type Hints, type Pick, type Plan, picksOf, unbroken } from '../plan.ts';
import { definedName } from './definitions.ts';
import { namedGaps, planAlignedRows } from './records.ts';

const CODE =
  /(?:[{};]|\) ?:|=>|\bdo|\bthen)$|^\s{0,40}(?:(?:import|from|package|use|return|const|let|var|if|elif|for|while|def|class|end|else|fi|raise|assert)\b|\/\/|\/\*|\*\/|\* @|#include|#define|[\w.]{1,60} [:+]?= |[)\]}],?$)/;
const GUTTER = /^(?:\s{0,6}\d+[\t→:-]|\^?[0-9a-f]{7,40} [^)]{1,150}\d\) )/;
const VIEWER = /(?:^|[\s;&|(])(?:cat|sed|head|tail|nl|bat|awk|git (?:show|blame))\s[^|;&]{0,500}/g;
const TEXT_FILE =
  /\.(?:[cm]?[jt]sx?|py|go|rs|java|kt|scala|swift|[ch](?:pp|c)?|cs|rb|php|exs?|erl|lua|pl|r|sh|zsh|sql|s?css|vue|svelte|html|mdx?|rst|toml|ya?ml|ini|tf|proto|gradle)(?![\w.])|(?:Make|Docker)file/i;
const TITLE = /^#{1,4} \S|^[A-Z][A-Z ]{2,40}$/;
const LINK_ONLY = /^\s{0,8}(?:[-*] )?!?\[[^\]]{0,100}\]\([^)]{0,300}\)\s?$/;
const ENDING_LINES = 5;
const PARAGRAPH_WIDTH_CHARS = 1500;
const OUTLINE_WIDTH_CHARS = 160;
const MAX_LINES_OUTLINED = 50_000;
const GAP_CHARS = 12;
const LINES_PER_TEMPLATE_IN_DATA = 4;
const WHOLE_FILE = /^cat [^\s*?{]+$/;
const UNPRINTABLE = /[^\P{Cc}\t\r]|\ufffd/u;

function withoutGutter({ text }: Line): string {
  return windowOf(text).replace(GUTTER, '');
}

function viewsTextFile({ tool, subject }: Hints): boolean {
  return tool === 'shell' && (subject.slice(0, 2000).match(VIEWER) ?? []).some((command) => TEXT_FILE.test(command));
}

/** Whether lines are something written, code or a document, and not the record of a run. */
export function isWrittenText(lines: readonly Line[], hints: Hints): boolean {
  const filled = lines.filter((line) => !isBlank(line));
  const isReport = ({ role }: Line): boolean =>
    role === 'passed' || role === 'failure' || role === 'warning' || role === 'frame';
  const reported = shareOf(filled, isReport);
  if (viewsTextFile(hints) || hints.tool === 'fetch') return reported < 0.3;
  if (reported > 0.04 || hints.exitCode) return false;
  const isMarkdown =
    filled.filter(({ text }) => /^#{1,4} [A-Z]/.test(text)).length >= 3 && filled.length < lines.length * 0.85;
  return isMarkdown || shareOf(filled, (line) => line.role !== 'code' && CODE.test(withoutGutter(line))) >= 0.4;
}

/** Code and documents speak of errors without having any, so in them only a failure with a stack counts. */
function isUnmistakable({ kind, body }: Block): boolean {
  return kind === 'failure' && body.some(({ role }) => role === 'frame');
}

/** The outermost levels of indentation, as many as fit whole. They are the records' names in most nested text. */
function outerLevels(lines: readonly Line[], roomChars: number): Line[] {
  const named = lines.filter(({ text }) => /[\p{L}\d]/u.test(windowOf(text)));
  const levels = inLevels(named, indentOf);
  let spare = roomChars;
  return levels.slice(0, -1).flatMap((level) => {
    spare -= charsIn(level) + level.length * GAP_CHARS;
    return spare >= 0 ? level : [];
  });
}

function outlineOf(lines: readonly Line[], roomChars: number): Line[] {
  const names = lines.filter(({ text }) => RECORD_NAME.test(text));
  const namesFit = charsIn(names) <= roomChars;
  return [...(namesFit ? names : []), ...outerLevels(lines, roomChars / 2)];
}

/** As much from the start as there is room for, so that the rest is one range. */
function bodyPicks(lines: readonly Line[], roomChars: number): Pick[] {
  const isBinary = shareOf(lines, ({ text }) => UNPRINTABLE.test(windowOf(text))) > 0.5;
  const width = isBinary ? undefined : Math.max(PARAGRAPH_WIDTH_CHARS, roomChars / lines.length);
  return unbroken(picksOf('body', isBinary ? lines.slice(0, ENDING_LINES) : lines, width));
}

/** Plans an answer that has no other shape: source, prose, nested settings, or rows lined up with spaces. */
export function planText(log: Log, hints: Hints): Plan {
  const { lines, kinds } = log;
  const { tool, subject, maxChars } = hints;
  const isWritten = isWrittenText(lines, hints);
  // A file of a few templates over and over is data, whatever its name, and its odd lines matter.
  const isData = !isWritten || kinds.length < lines.length / (5 * LINES_PER_TEMPLATE_IN_DATA);
  const blocks = blocksIn(lines, kinds).filter(
    (block) => isUnmistakable(block) || (!isWritten && block.kind === 'failure'),
  );
  const isRepetitive = isData && kinds.length < lines.length / LINES_PER_TEMPLATE_IN_DATA;
  const trouble = [
    ...picksOf('totals', lines.filter(({ role }) => role === 'keep').slice(-ENDING_LINES)),
    ...planCauses(blocks).picks.filter(({ purpose }) => purpose === 'causes'),
    ...rarePicks(log, ({ role }) => isRepetitive || (isData && role === 'suspect')),
    ...picksOf('ending', lines.slice(-ENDING_LINES).reverse()),
  ];
  const rows = isWritten ? undefined : planAlignedRows(lines, hints);
  if (rows) return { ...rows, picks: [...rows.picks, ...trouble] };

  linkByIndent(lines, () => true);
  const prose = tool === 'fetch' ? lines.filter((line) => !isBlank(line) && !LINK_ONLY.test(line.text)) : lines;
  const quotesFiles = isWritten && tool === 'shell' && !WHOLE_FILE.test(subject.trim());
  const names = new Map<Line, string>();
  for (const line of lines.slice(0, MAX_LINES_OUTLINED)) {
    const name = definedName(withoutGutter(line)) ?? (TITLE.test(line.text) && line.text.replace(/^#+ /, ''));
    if (name) names.set(line, name);
  }
  const titles = [...names.keys()].sort((a, b) => indentOf(a) - indentOf(b));
  const isOutlined = isWritten && titles.length > 0;
  const { labelChars = 0, labelGaps } = isOutlined ? namedGaps(names, maxChars * 0.85) : {};
  // Only the definitions that there is no room for need their names in a gap.
  const titleChars = charsIn(titles) + titles.length * GAP_CHARS;
  const hiddenShare = Math.max(0, titleChars - maxChars * 0.9) / Math.max(1, titleChars - labelChars);
  return {
    rule: tool === 'fetch' ? 'web-page' : isWritten ? 'source' : 'text',
    lines,
    quotesFiles,
    picks: [
      ...trouble,
      ...unbroken(picksOf('head', isOutlined ? prose.slice(0, ENDING_LINES) : prose, PARAGRAPH_WIDTH_CHARS)),
      ...picksOf('outline', isOutlined ? titles : [...titles, ...outlineOf(lines, maxChars)], OUTLINE_WIDTH_CHARS),
      ...bodyPicks(prose, maxChars),
    ],
    labelChars: labelChars * hiddenShare,
    labelGaps,
  };
}
