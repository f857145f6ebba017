import { dirname } from 'node:path';
import { clipped } from '../../core/lines.ts';
import { paragraphs } from '../../core/markdown.ts';
import type { Situation } from '../situation.ts';
import { asList, itemsOf, ownPart, type Sections, withCaptured } from './document.ts';
import type { Obligations } from './guard.ts';
import { candidateOf, matchesOf, plainly, quotationsIn } from './item-match.ts';
import { type Checkpoint, newCheckpointPath, writeCheckpoint } from './store.ts';

const RECENT_FILES = 5;

/** The checkpoint that needs no model: what was owed, and the files in hand. */
export function modelFreeSections({ owed, workspace }: Situation): Sections {
  const { stateFiles, editedFiles, readFiles } = workspace;
  const recent = [...new Set([...editedFiles, ...readFiles])].filter((path) => !stateFiles.includes(path));
  const rows = [
    ...stateFiles.map((path) => `read \`${path}\`: the project's state`),
    ...recent
      .slice(0, RECENT_FILES)
      .map((path) => `read \`${path}\`: ${editedFiles.includes(path) ? 'edited' : 'read'} lately`),
  ];
  return { rules: asList(owed.rules), open: asList(owed.open), plan: 'See the summary.', manifest: asList(rows) };
}

/**
 * The guard lets an item be reworded or moved to another section, but only its own section is carried on. So unless it
 * is settled there it goes back, and what the user typed goes back in their words.
 */
function withOwed(sections: Sections, name: keyof Obligations, { owed }: Situation): string {
  const own = ownPart(sections[name]);
  const here = itemsOf(own).map(candidateOf);
  const settled = here.filter(({ isSettled }) => isSettled);
  const absent = owed[name].filter((item) => {
    const typed = name === 'rules' && /^["“]/.test(item) ? quotationsIn(item)[0] : undefined;
    const isHere = typed ? plainly(own).includes(plainly(typed)) : matchesOf(item, here).length > 0;
    return !isHere && matchesOf(item, settled).length === 0;
  });
  return [own, asList(absent)].filter(Boolean).join('\n');
}

function headerOf(
  { runtime, origin, workspace, predecessor, said, mask }: Situation,
  sections: Sections,
): Record<string, string> {
  const { git, root } = workspace;
  const plan = mask(sections.plan ?? '');
  const heardAt = said.at(-1)?.at;
  return {
    version: '1',
    time: new Date(runtime.now()).toISOString(),
    session: origin.session,
    project: root,
    cwd: origin.cwd,
    predecessor: predecessor?.path ?? '',
    iteration: String(Number(predecessor?.header.iteration ?? 0) + 1),
    branch: git?.branch ?? '',
    commit: git?.commit ?? '',
    dirty: git ? String(git.uncommitted.length > 0) : '',
    transcripts: origin.transcript ? dirname(origin.transcript) : '',
    heard: heardAt === undefined ? '' : new Date(heardAt).toISOString(),
    budget: String(runtime.settings['checkpoints.budget']),
    next: clipped(/\bnext(?: action| step)?\W*:\W*(.+)/i.exec(plan)?.[1] ?? '', 200),
  };
}

export interface Draft {
  sections: Sections;
  /** Header lines, over those that we know ourselves. */
  facts: Record<string, string>;
  /** The checkpoint that it takes the place of. */
  path?: string;
}

/** Adds to a writer's sections what is captured mechanically, under a header of known facts, and stores the whole. */
export function storeCheckpoint(situation: Situation, { sections: written, facts, path }: Draft): Checkpoint {
  const { runtime, workspace } = situation;
  const captured = paragraphs(situation.quotes.text, situation.list);
  const sections = {
    ...written,
    rules: withOwed(written, 'rules', situation),
    open: withCaptured(withOwed(written, 'open', situation), captured),
  };
  const document = { header: { ...headerOf(situation, sections), ...facts }, sections };
  const place = path ?? newCheckpointPath({ ...runtime, project: workspace }, runtime.now());
  return writeCheckpoint(runtime, situation.origin, place, document);
}
