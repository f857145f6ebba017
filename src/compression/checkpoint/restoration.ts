import { sessionArtifacts } from '../../artifacts/index-log.ts';
import { labelOf } from '../../artifacts/source.ts';
import { artifactsFolder } from '../../store/layout.ts';
import { asList } from './document.ts';
import { obligationsOf } from './guard.ts';
import { quotePending } from './pending-list.ts';
import { paragraphs } from './quoting.ts';
import { quoteRequests } from './requests.ts';
import type { Situation } from './situation.ts';
import type { Checkpoint } from './store.ts';

const INDEXED_ARTIFACTS = 8;
const MAX_REQUEST_CHARS = 3000;
const FRAME_CHARS = 120;
const FIRM = /\b(?:never|always|must|alone|from now on)\b/i;

/** Items are never cut. When not all fit, the firmest and then the newest stay, and the rest are counted. */
export function listWithin(lead: string, items: readonly string[], roomChars: number): string {
  const kept = new Set<string>();
  let room = roomChars - lead.length - FRAME_CHARS;
  for (const item of items.toReversed().sort((a, b) => Number(FIRM.test(b)) - Number(FIRM.test(a)))) {
    if (item.length + 3 > room) continue;
    kept.add(item);
    room -= item.length + 3;
  }
  const rest = kept.size < items.length ? [`${items.length - kept.size} more, in the checkpoint.`] : [];
  return items.length > 0 ? `${lead}\n${asList([...items.filter((item) => kept.has(item)), ...rest])}` : '';
}

function artifactIndex({ runtime, origin }: Situation, cliCommand: string | undefined): string {
  const artifacts = sessionArtifacts(runtime.home, origin.session).filter(({ agent }) => agent === undefined);
  const newest = artifacts.slice(0, INDEXED_ARTIFACTS).map((info) => `${info.id} ${labelOf(info)}`);
  const wayBack = cliCommand ? `${cliCommand} show ID` : `${artifactsFolder(runtime.home)}/ID.json`;
  return newest.length > 0
    ? `Stored output, newest ${newest.length} of ${artifacts.length} (${wayBack}):\n${asList(newest)}`
    : '';
}

/** What goes back into the context after a summary, whatever the summary kept. Each part gets what the ones above left. */
export function restorationOf(
  situation: Situation,
  checkpoint: Checkpoint,
  roomChars: number,
  cliCommand?: string,
): string {
  const { pending, messages } = situation;
  const { rules, open } = obligationsOf(checkpoint.sections);
  const lead = `[spillway: kept word for word through the compaction. Checkpoint: ${checkpoint.path}]`;
  let room = roomChars - lead.length;
  const take = (part: string): string => {
    if (part === '' || part.length + 2 > room) return '';
    room -= part.length + 2;
    return part;
  };
  const list = pending ? take(quotePending(pending)) || take(quotePending({ ...pending, replies: [] })) : '';
  const parts = [
    take(listWithin("The user's rules, oldest first. A later one beats an earlier one:", rules, room * 0.8)),
    list,
    take(listWithin('Open when last noted, unless the summary settles them:', open, room * 0.6)),
    take(quoteRequests(messages, Math.min(MAX_REQUEST_CHARS, room - FRAME_CHARS))),
    take(artifactIndex(situation, cliCommand)),
  ];
  return parts.some(Boolean) ? paragraphs(lead, ...parts) : '';
}
