/** Payloads in the shapes that Claude Code sends, for a sandbox's project. */
export function claudeCode({ project }, session = 'session-one') {
  const payload = (hook_event_name, fields) => ({ session_id: session, cwd: project, hook_event_name, ...fields });
  const result = (tool_name, tool_input, tool_response) =>
    payload('PostToolUse', { tool_name, tool_input, tool_response, tool_use_id: 'toolu_1' });
  return {
    payload,
    result,
    bash: (command, stdout, more) =>
      result('Bash', { command }, { stdout, stderr: '', interrupted: false, isImage: false, ...more }),
    read: (file_path, content, input) => {
      const numLines = content.split('\n').length;
      const file = { filePath: file_path, content, numLines, startLine: input?.offset ?? 1, totalLines: numLines };
      return result('Read', { file_path, ...input }, { type: 'text', file });
    },
    prompt: (prompt) => payload('UserPromptSubmit', { prompt }),
  };
}

/** A test log of about 50 characters a line, with one failure in its middle and a last line of its own. */
export function noisyLog(lines, tag = '') {
  const passing = Array.from({ length: lines }, (_, at) =>
    `ok ${at + 1} - totals the cart for customer ${at * 7} ${tag}`.trim(),
  );
  passing[Math.floor(lines / 2)] = 'Error: ledger drifted by 3 cents in settleInvoice';
  return `${passing.join('\n')}\nrun finished, see above\n`;
}

export const outputOf = ({ stdout }) => (stdout ? JSON.parse(stdout).hookSpecificOutput : undefined);
export const idIn = (text) => /\[spillway ([a-z0-9]{8}):/.exec(text)?.[1];
