/** Sends one session's prompts and starts through the real hook, and gives the text that the model would get. */
export function sessionIn(box, session = 'session-a', options = {}) {
  const send = async (payload) => {
    const { stdout, exitCode } = await box.hook(
      'claude-code',
      { session_id: session, cwd: box.project, ...payload },
      options,
    );
    if (exitCode !== 0) throw new Error(`The hook exited ${exitCode}`);
    return JSON.parse(stdout || '{}').hookSpecificOutput?.additionalContext ?? '';
  };
  return {
    prompt: (prompt) => send({ hook_event_name: 'UserPromptSubmit', prompt }),
    start: (source) => send({ hook_event_name: 'SessionStart', source }),
  };
}
