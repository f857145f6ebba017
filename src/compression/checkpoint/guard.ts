import { clipped } from '../../core/lines.ts';
import { itemsOf, SECTION_NAMES, type Sections, titleOf } from './document.ts';
import { candidateOf, matchesOf, plainly, quotationsIn, reverses, settlementOf } from './item-match.ts';

const MAX_NAMED_CHARS = 140;

/** The rules and questions that a new checkpoint must account for. */
export interface Obligations {
  rules: string[];
  open: string[];
}

export interface Problem {
  kind: 'section' | 'dropped' | 'reversed' | 'unquoted' | 'misquoted';
  item: string;
}

const ADVICE: Record<Problem['kind'], string> = {
  section: 'These sections are missing. Give each as a "## " heading:',
  dropped:
    'These were dropped. Carry each one, or keep it marked [retired], [superseded] or [promoted] with the reason:',
  reversed: 'These rules now say the opposite. Restore each, or mark it [superseded] and add the new rule:',
  unquoted: 'Only the user settles a question. Quote their answer in double quotes, or leave it open:',
  misquoted: 'The user did not say what these quote. Use their exact words, or leave the question open:',
};

export function obligationsOf(sections: Sections = {}): Obligations {
  const live = (section?: string): string[] => itemsOf(section).filter((item) => !settlementOf(item));
  return { rules: live(sections.rules), open: live(sections.open) };
}

function carryProblems(sections: Sections, owed: Obligations): Problem[] {
  const items = SECTION_NAMES.flatMap((name) => itemsOf(sections[name]));
  const candidates = items.map(candidateOf);
  const ruleProblems = owed.rules.flatMap((item): Problem[] => {
    const matches = matchesOf(item, candidates);
    if (matches.length === 0) return [{ kind: 'dropped', item }];
    return matches.every(({ text, isSettled }) => !isSettled && reverses(text, item))
      ? [{ kind: 'reversed', item }]
      : [];
  });
  const dropped = owed.open.filter((item) => matchesOf(item, candidates).length === 0);
  return [...ruleProblems, ...dropped.map((item): Problem => ({ kind: 'dropped', item }))];
}

/** Finishing a request is the agent's to report. A question is closed only by the user, whatever mark it is given. */
function quotationProblems(sections: Sections, userText: readonly string[] | undefined): Problem[] {
  const said = userText?.map(plainly);
  return itemsOf(sections.open).flatMap((item): Problem[] => {
    const settlement = settlementOf(item);
    if (settlement !== 'answered' && !(settlement && item.includes('?'))) return [];
    const quotations = quotationsIn(item).filter((quotation) => /[\p{L}\p{N}]/u.test(quotation));
    if (quotations.length === 0) return [{ kind: 'unquoted', item }];
    const wasSaid = (quotation: string): boolean => {
      const parts = quotation.split(/…|\.{3}/).map(plainly);
      return !said || said.some((text) => parts.every((part) => part.trim() === '' || text.includes(part)));
    };
    return quotations.some(wasSaid) ? [] : [{ kind: 'misquoted', item }];
  });
}

/** Why a checkpoint must be refused. With no `userText`, an answer needs a quotation but it cannot be verified. */
export function guardCheckpoint(sections: Sections, owed: Obligations, userText?: readonly string[]): Problem[] {
  const absent = (['rules', 'manifest'] as const).filter((name) => sections[name] === undefined);
  return [
    ...absent.map((name): Problem => ({ kind: 'section', item: titleOf(name) })),
    ...carryProblems(sections, owed),
    ...quotationProblems(sections, userText),
  ];
}

export function describeProblems(problems: readonly Problem[]): string {
  return Object.entries(ADVICE)
    .flatMap(([kind, advice]) => {
      const items = problems.filter((problem) => problem.kind === kind);
      return items.length > 0 ? [advice, ...items.map(({ item }) => `- ${clipped(item, MAX_NAMED_CHARS)}`)] : [];
    })
    .join('\n');
}
