import { cutAt } from '../../core/lines.ts';
import { fenced, paragraphs } from '../../core/markdown.ts';
import { shellQuoted } from '../../core/shell-quote.ts';
import type { Situation } from '../situation.ts';
import { asList, SECTION_NAMES, type SectionName, titleOf } from './document.ts';
import { readProfile } from './profile.ts';
import { askGit } from './workspace.ts';

const LISTED_FILES = 15;
const MAX_FACT_CHARS = 1500;

const GUIDANCE: Record<SectionName, string> = {
  rules:
    "One item for each rule, in the user's words and in quotes, then its date and scope (task, project or always). Keep one that has ended, marked [retired], [superseded] or [done] with the reason, or [promoted] if it is now in a file that the host reloads.",
  open: "Each unsettled question under its original number, with its options and your recommendation; then each unfinished request. Mark a question [answered] only with the user's words in double quotes: what you did settles nothing.",
  plan: 'The goal, the steps with their progress, and a line "Next action:" with the earliest unfinished step, counting approved work.',
  decisions: 'Those recorded nowhere else, with their reasons.',
  approaches: 'What worked, with exact steps and evidence. What failed, how, and the lesson.',
  exact: 'Text that exists nowhere on disk. Write <kind of secret> in place of a secret.',
  manifest: `What to load to get back to work, most needed first. Leave out files that the host reloads. Rows look like:
- read \`src/cart.ts:10-80\` anchor "function total": why (or \`FILE\`, \`FILE#Heading\`, \`LOG@last 3\`)
- run \`git diff --stat\` ~300: why
- search \`roundCents\` ~1k: why`,
};

function diskFacts({ workspace, runtime }: Situation): string {
  const { git, root, stateFiles, editedFiles } = workspace;
  const files = (label: string, paths: readonly string[] = []): string | false =>
    paths.length > 0 && `${label}: ${paths.slice(0, LISTED_FILES).join(', ')}`;
  const facts = [
    `Root: ${root}${git ? `, on ${git.branch}` : ''}`,
    files('State files', stateFiles),
    files('Edited', editedFiles),
    files('Uncommitted', git?.uncommitted),
    git && askGit(root, runtime.env, ['log', '--oneline', '--no-show-signature', '-5']).trim(),
  ];
  return `On disk:\n${fenced(cutAt(facts.filter(Boolean).join('\n'), MAX_FACT_CHARS))}`;
}

/** How to write a checkpoint, and what this one must account for. */
export function checkpointTemplate(situation: Situation): string {
  const { runtime, owed, list } = situation;
  const text = paragraphs(
    'A checkpoint is Markdown with these seven headings. Be brief, and write "None." where there is nothing. The first two matter most.',
    ...SECTION_NAMES.map((name) => `## ${titleOf(name)}\n${GUIDANCE[name]}`),
    '---',
    readProfile(runtime.home).save,
    owed.rules.length > 0 && `It is refused unless it carries or marks each of these rules:\n${asList(owed.rules)}`,
    owed.open.length > 0 && `And each of these open items:\n${asList(owed.open)}`,
    list && `This is attached for you, so do not copy it. ${list}`,
    diskFacts(situation),
  );
  return situation.mask(text);
}

/** The save command only points here, because a host puts a command's own text back after every compaction. */
export function saveInstructions(situation: Situation): string {
  return paragraphs(
    checkpointTemplate(situation),
    'If the project keeps state files, bring them up to date first. Then save the checkpoint with exactly this command, adding `--budget N` if the user gave a budget:',
    fenced(
      `spillway checkpoint save --session ${shellQuoted(situation.origin.session)} <<'CHECKPOINT'\nthe checkpoint\nCHECKPOINT`,
    ),
    'If it is refused, mend what it names and save again. Then pass on what it printed, and end your turn.',
  );
}
