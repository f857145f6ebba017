const OUR_COMMAND = /(?:spillway|cli\.cjs)["']?\s+(?:show|search)\b/;

/** Whether a call reads from our store: through our command, our MCP server, or any tool aimed at an artifact's file. */
export function isFetchBack(toolName: string, subject: string, artifactsFolder: string): boolean {
  return (
    toolName.includes('spillway') ||
    OUR_COMMAND.test(subject) ||
    subject.includes(artifactsFolder) ||
    /(?:\.spillway|SPILLWAY_HOME\}?"?)[\\/]artifacts/.test(subject)
  );
}
