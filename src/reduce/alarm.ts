/** Words of trouble, for places where rules do not reach: inside records, long lines and outputs too long to read whole. */
export const ALARM =
  /(?:error|fail(?:ed|ure|ing)?|fatal|panic|exception|denied|refused|timed? ?out|unhealthy|critical|invalid|missing|unmet)(?![a-z])/i;

const NAMES_AN_ERROR = /\b(?:error|fatal|panic|Error)\b[^:]{0,24}[:\]]|\b(?:ERROR|FATAL)\b|\w(?:Error|Exception)\b/;
const GIVES_A_MESSAGE = /(?:Error|Exception|\berror|ERROR|\bfatal|FATAL|\bpanic)\b[^:]{0,24}: +\S/;

/** Whether a line says what went wrong, and not only what failed: in `full` when a message follows, or else by `name`. */
export function causeStated(text: string): 'full' | 'name' | undefined {
  if (!NAMES_AN_ERROR.test(text)) return undefined;
  return GIVES_A_MESSAGE.test(text) ? 'full' : 'name';
}

/** A wrapper passing on the status of what it ran. The cause is in the lines before it. */
export const FAILING_STATUS =
  /\bexit(?:ed)?(?: with)?(?: exit)?(?: code| status)?:? [1-9]\d{0,2}\b|\b[Cc]ommand failed\b|\*\*\* \[.* Error \d/;

/** The mark that some runners put on the lines that explain a failed assertion. */
export const EXPLANATION_MARK = /^E +\S/;

/** The line with which a CI runner starts one of a job's commands. */
export const STEP_START = /^(?:##\[group\]Run |\$ \S)/;

/** The line with which it says that the command failed. */
export const JOB_STATUS = /^(?:##\[error\]|The command ).{0,400} exit(?:ed with| code) [1-9]/;
