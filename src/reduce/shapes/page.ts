import type { Span } from '../line.ts';
import { MAX_PICKS, type Purpose, type Shape } from '../plan.ts';
import { documentOf } from './spans.ts';

const PAGE_START = /^\s{0,20}<(?:!doctype html|html[\s>])/i;
const TAG = /<(\/?)([a-z][a-z0-9]{0,15})(?:\s[^<>]{0,2000})?\/?>/gi;
const FURNITURE = /^(?:script|style|svg|nav|footer|noscript|template)$/;
const INLINE = /^(?:a|b|i|em|strong|code|span|small|sub|sup|kbd|br|td|th)$/;
const TITLE = /^(?:title|h[1-3])$/;
const MIN_PASSAGE_CHARS = 12;
const MAX_PASSAGE_CHARS = 1200;

interface Passage extends Span {
  purpose: Purpose;
}

/** The runs of text between block tags, leaving out scripts, styles, navigation, and runs that are mostly markup. */
function passagesIn(html: string): Passage[] {
  const passages: Passage[] = [];
  let skipping: string | undefined;
  let opener = '';
  let start = 0;
  let markup = 0;
  for (const tag of html.matchAll(TAG)) {
    const name = (tag[2] ?? '').toLowerCase();
    if (skipping ? name !== skipping || !tag[1] : INLINE.test(name)) {
      markup += tag[0].length;
      continue;
    }
    const run = html.slice(start, tag.index);
    const words = run.trim().length - markup;
    const isTitle = TITLE.test(opener);
    if (!skipping && (isTitle ? words > 0 : words >= MIN_PASSAGE_CHARS && words > markup / 2)) {
      const from = start + run.length - run.trimStart().length;
      const end = Math.min(start + run.trimEnd().length, from + MAX_PASSAGE_CHARS);
      if (passages.push({ start: from, end, purpose: isTitle ? 'outline' : 'body' }) >= MAX_PICKS) break;
    }
    skipping = !tag[1] && FURNITURE.test(name) && !tag[0].endsWith('/>') ? name : undefined;
    opener = tag[1] ? '' : name;
    start = tag.index + tag[0].length;
    markup = 0;
  }
  return passages;
}

/** A web page as HTML: its title, headings and text. */
export const page: Shape = {
  extent(lines, start) {
    if (!PAGE_START.test(lines[start]?.text ?? '')) return start;
    for (let at = start; at < lines.length; at++) if (lines[at]?.text.includes('</html>')) return at + 1;
    return lines.length;
  },

  plan(lines) {
    const { text, picksFor, ending } = documentOf(lines);
    const picks = passagesIn(text).flatMap(({ purpose, ...span }) => picksFor(purpose, span));
    return picks.length > 0 ? { rule: 'web-page', lines, picks: [...picks, ...ending(40)] } : undefined;
  },
};
