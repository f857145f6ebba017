const OUR_COMMAND =
  /(?:spillway(?:\.cmd|@[\w.]+)?|cli\.cjs)["']? +(?:show|search|(?<checkpoint>checkpoint +(?:rehydrate|show))|(?<memory>context|memory +get|skill +run|compress +show))(?![\w./-])/;

/** Whether a call reads from our store: through our command, our MCP server, or any tool aimed at an artifact's file. */
export function isFetchBack(toolName: string, subject: string, artifactsFolder: string): boolean {
  return (
    toolName.includes('spillway') ||
    OUR_COMMAND.test(subject) ||
    subject.includes(artifactsFolder) ||
    /(?:\.spillway|SPILLWAY_HOME\}?"?)[\\/]artifacts/.test(subject)
  );
}

/** What the ledger calls a read from our store. Only `fetch-back` says that a preview was not enough. */
export function ledgerOpOfRead(subject: string): 'checkpoint' | 'memory' | 'fetch-back' {
  const { checkpoint, memory } = OUR_COMMAND.exec(subject)?.groups ?? {};
  if (checkpoint) return 'checkpoint';
  return memory ? 'memory' : 'fetch-back';
}
