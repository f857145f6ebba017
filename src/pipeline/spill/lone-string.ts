/** How much of a result one string must be, to stand for it. */
const LONE_SHARE = 0.9;

/**
 * An MCP server's structured result is one line of JSON, even when all that it holds is a file's text. Gives that text,
 * so that it has lines to show and fetch, and then any other fields.
 */
export function loneStringIn(json: string): string | undefined {
  if (!json.startsWith('{')) return undefined;
  try {
    let lone: string | undefined;
    const rest = JSON.stringify(JSON.parse(json), (_key, value: unknown) => {
      if (typeof value !== 'string' || JSON.stringify(value).length < json.length * LONE_SHARE) return value;
      lone = value;
      return '(the text above)';
    });
    if (lone === undefined) return undefined;
    // What is left is cut from the original where it can be, as parsing rounds long numbers.
    const written = json.replace(JSON.stringify(lone), '"(the text above)"');
    return /^\{"\w+":"[^"]*"\}$/.test(rest) ? lone : `${lone}\n${written === json ? rest : written}`;
  } catch {
    return undefined;
  }
}
