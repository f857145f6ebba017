import { sweptInput } from '../../compression/policy/sweep.ts';
import type { Message, ToolCall } from '../../sessions/message.ts';
import { cluesIn, textOfInput } from './clues.ts';

/** A text that may be out of the model's sight: a result as shown, the part a preview hid, or a call's long input. */
export interface Source {
  part: 'result' | 'hidden' | 'input';
  callId: string;
}

/** The sources that held something a call used, oldest first. If all are out of sight, the agent must fetch one. */
export type Need = readonly Source[];

/** Enough to tell whether one is in sight, as the newest are the last to go. */
const MAX_HOLDERS = 8;

/** Follows, through one context, where each clue could be read. */
export interface Evidence {
  /** Adds a message as the model was shown it. `originals` has the whole text of each shortened result. */
  read(message: Message, calls: ReadonlyMap<string, ToolCall>, originals: ReadonlyMap<string, string>): void;
  /** Adds a reply, and gives what its calls relied on. */
  answer(reply: Message): Need[];
}

/** An edit relies on having seen its file, whatever words it uses. */
const fileClue = (call: ToolCall): string => `\0${call.path}`;

export function newEvidence(): Evidence {
  const alwaysInSight = new Set<string>();
  const holders = new Map<string, Need>();
  const hold = (clues: Iterable<string>, source?: Source): void => {
    for (const clue of clues) {
      if (!source) alwaysInSight.add(clue);
      else if (!alwaysInSight.has(clue))
        holders.set(clue, [...(holders.get(clue) ?? []).slice(1 - MAX_HOLDERS), source]);
    }
  };
  const needsOf = (clues: Iterable<string>): Need[] =>
    [...clues].filter((clue) => !alwaysInSight.has(clue) && holders.has(clue)).map((clue) => holders.get(clue) ?? []);
  return {
    read({ text, results }, calls, originals) {
      hold(cluesIn(text));
      for (const { callId, text } of results) {
        const call = calls.get(callId);
        const shown = cluesIn(text);
        if (call?.kind === 'read') shown.add(fileClue(call));
        const hidden = [...cluesIn(originals.get(callId) ?? '')].filter((clue) => !shown.has(clue));
        hold(shown, { part: 'result', callId });
        hold(hidden, { part: 'hidden', callId });
      }
    },
    answer({ text, calls }) {
      const used = calls.map((call) => ({ call, clues: cluesIn(textOfInput(call.input)) }));
      const needs = used.flatMap(({ call, clues }) =>
        needsOf(call.kind === 'edit' ? [...clues, fileClue(call)] : clues),
      );
      hold(cluesIn(text));
      for (const { call, clues } of used) {
        hold(cluesIn(textOfInput(sweptInput(call, () => ''))));
        hold(clues, { part: 'input', callId: call.id });
      }
      return needs;
    },
  };
}
