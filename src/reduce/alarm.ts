/** Words of trouble, for places where rules do not reach: inside records, long lines and outputs too long to read whole. */
export const ALARM =
  /(?:error|fail(?:ed|ure|ing)?|fatal|panic|exception|denied|refused|timed? ?out|unhealthy|critical|invalid|missing|unmet)(?![a-z])/i;

/** An error with its message, as a tool appends it to a line of progress: `checking for ssl... configure: error: …`. */
export const STATED_ERROR = /(?:[Ee]rror|ERROR|Exception|fatal|FATAL|panic): /;
