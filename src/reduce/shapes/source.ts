import { indentOf, isBlank, type Line, windowOf } from '../line.ts';
import { shareOf } from '../lists.ts';
import { type Hints, type Pick, picksOf, prefixPicksOf } from '../plan.ts';

const DEFINITION =
  /^\s{0,8}(?:(?:export|default|pub(?:\(crate\))?|async|abstract|static|final) ){0,4}(?:(?:function\*?|class|interface|enum|struct|trait|impl|def|defp|defmodule|fn|func|fun|module|namespace|type) [\w(<]|(?:public|private|protected) [^=;(]{1,80}\()|^export const /;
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

export function isDefinition(text: string): boolean {
  return DEFINITION.test(text);
}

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

/** The start, then the definitions or headings, outermost first, from which to choose a range to read. */
export function writtenTextPicks(lines: readonly Line[], { tool }: Hints): Pick[] {
  const outline = lines.filter((line) => isDefinition(withoutGutter(line)) || TITLE.test(line.text));
  const prose = tool === 'fetch' ? lines.filter((line) => !isBlank(line) && !LINK_ONLY.test(line.text)) : [];
  return [
    ...(tool === 'fetch' ? picksOf('head', outline) : prefixPicksOf('head', lines)),
    ...picksOf('tail', lines.slice(-ENDING_LINES).reverse()),
    ...picksOf('body', prose, PARAGRAPH_WIDTH_CHARS),
    ...picksOf(
      'body',
      outline.toSorted((a, b) => indentOf(a) - indentOf(b)),
    ),
  ];
}
