/** Blocks that the host writes, whole, in the user's name. */
const HOST_BLOCK =
  /^(?:<(?:command-name|local-command-\w+|bash-(?:input|stdout|stderr)|task-notification|teammate-message)[ >]|\[Request interrupted by user)/;
/** Notes that the host sets on lines of their own before or after a prompt. */
const HOST_NOTE = /^<(system-reminder|ide_\w+|[\w-]+-hook)>/gm;

function withoutHostNotes(block: string): string {
  let kept = '';
  let from = 0;
  for (const { index, 1: tag } of block.matchAll(HOST_NOTE)) {
    if (index < from) continue;
    const close = block.indexOf(`</${tag}>`, index);
    if (close === -1) break;
    kept += block.slice(from, index);
    from = close + `</${tag}>`.length;
  }
  return (kept + block.slice(from)).trim();
}

function inside(tag: string, text: string): string {
  const [start, end] = [text.indexOf(`<${tag}>`), text.lastIndexOf(`</${tag}>`)];
  return start === -1 || end === -1 ? '' : text.slice(start + `<${tag}>`.length, end);
}

/**
 * What the person typed in one text block of a user row. A slash command that went to the model comes back as it was
 * typed; one that the client answered itself, such as `/model`, is no part of the conversation.
 */
export function typedText(block: string): string {
  const text = withoutHostNotes(block);
  if (!text.startsWith('<command-message>')) return HOST_BLOCK.test(text) ? '' : text;
  return `${inside('command-name', text)} ${inside('command-args', text)}`.trim();
}
