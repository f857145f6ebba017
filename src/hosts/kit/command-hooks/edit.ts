import { findNodeAtLocation, type JSONPath, parse, parseTree } from 'jsonc-parser';
import { withListItem, withoutSetting, withSetting } from '../settings-edit.ts';
import { hearsTooLittle, isOurs, type ListedHook, listedHooks, type WantedHook } from './listed.ts';

const groupPath = ({ event, group }: ListedHook): JSONPath => ['hooks', event, group];
const hookPath = (hook: ListedHook): JSONPath => [...groupPath(hook), 'hooks', hook.index];

/** Codex records its trust in a hook by position, so a hook that ours pushed down the list would stop running. */
function withLastItem(text: string, path: JSONPath, value: unknown): string {
  const root = parseTree(text);
  const list = root && findNodeAtLocation(root, path);
  const last = list?.type === 'array' ? list.children?.at(-1) : undefined;
  if (!last) return withListItem(text, path, value);
  const lineStart = /\r?\n[ \t]*$/.exec(text.slice(text.lastIndexOf('\n', last.offset) - 1, last.offset))?.[0];
  const item = lineStart
    ? `\n${JSON.stringify(value, null, /^[ \t]+(?=")/m.exec(text)?.[0])}`.replaceAll('\n', lineStart)
    : ` ${JSON.stringify(value)}`;
  const end = last.offset + last.length;
  return `${text.slice(0, end)},${item}${text.slice(end)}`;
}

/** Takes out our hooks, but for those of the events to keep. */
export function withoutOurHooks(text: string, kept: readonly WantedHook[] = []): string {
  const hook = listedHooks(parse(text)).findLast(
    (each) => isOurs(each) && !kept.some(({ event }) => event === each.event),
  );
  return hook ? withoutOurHooks(withoutSetting(text, hook.alone ? groupPath(hook) : hookPath(hook)), kept) : text;
}

function withHook(text: string, { event, matcher, options }: WantedHook, command: string): string {
  const listed = listedHooks(parse(text)).find((each) => isOurs(each) && each.event === event);
  if (!listed)
    return withLastItem(text, ['hooks', event], { matcher, hooks: [{ type: 'command', command, ...options }] });
  const edited = withSetting(text, [...hookPath(listed), 'command'], command);
  return hearsTooLittle(listed, matcher) ? withoutSetting(edited, [...groupPath(listed), 'matcher']) : edited;
}

/** A hook of ours that is already there keeps its place and its options, and gets this installation's command. */
export function withOurHooks(text: string, wanted: readonly WantedHook[], command: string): string {
  return wanted.reduce((edited, hook) => withHook(edited, hook, command), withoutOurHooks(text, wanted));
}
