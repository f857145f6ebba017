import { asFields, asName, asText, type Fields, parseFields } from '../../sessions/fields.ts';
import { type CallResult, joinTexts, type Message, type ToolCall } from '../../sessions/message.ts';
import { classifyCall, promptMessage, resultsMessage, type ToolKinds, textBlocks } from '../kit/transcript-parts.ts';

/** Code mode's `exec` is none of these: it runs a script, whose output no hook can change. */
const KINDS: ToolKinds = {
  shell: /^(?:exec_command|write_stdin|shell|shell_command|local_shell)$/,
  edit: /^apply_patch$/,
  mcp: /^mcp__/,
  agent: /^(?:spawn|wait|close)_agent$/,
  question: /^request_user_input$/,
  todo: /^update_plan$/,
};

/** Blocks that Codex writes in the user's name. */
const HOST_BLOCK = /^(?:# AGENTS\.md instructions|<(?:\w+_\w+|skill|image name=.*|\/image)>)/;
const FAILED = /^(?:Process exited with code|Exit code:) -?[1-9]/m;
const HEADING_CHARS = 200;

function toCall({ type, call_id: id, namespace, name, arguments: json, input, action }: Fields): ToolCall {
  const fullName = [asText(namespace), asName(name) ?? asText(type).replace(/_call$/, '')].filter(Boolean).join('__');
  const freeText = name === 'apply_patch' ? { patch: input } : { input };
  const fields =
    typeof json === 'string' ? parseFields(json) : input === undefined ? asFields(json ?? action) : freeText;
  return classifyCall(KINDS, asText(id), fullName, fields ?? {});
}

function toResult({ call_id: id, output }: Fields): CallResult {
  const text = joinTexts(textBlocks(output));
  return { callId: asText(id), text, isError: FAILED.test(text.slice(0, HEADING_CHARS)) };
}

/** A prompt or a result, if the item is one. */
export function toUserMessage(item: Fields, at: number | undefined): Message | undefined {
  if (asText(item.type).endsWith('_output')) return resultsMessage([toResult(item)], at);
  if (item.role !== 'user') return undefined;
  const typed = textBlocks(item.content).filter((text) => !HOST_BLOCK.test(text));
  return promptMessage(typed, at);
}

export function isReplyItem({ type, role, call_id: id }: Fields): boolean {
  return role === 'assistant' || type === 'reasoning' || (asText(type).endsWith('_call') && id !== undefined);
}

export function addToReply(reply: Message, item: Fields): void {
  if (item.role === 'assistant') reply.text = joinTexts([reply.text, ...textBlocks(item.content)]);
  else if (item.type !== 'reasoning') reply.calls.push(toCall(item));
  else reply.thinking = { text: joinTexts([reply.thinking?.text ?? '', ...textBlocks(item.summary)]) };
}
