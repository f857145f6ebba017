import type { Engine } from './engine.ts';
import type { Reply } from './protocol.ts';

// A mod has no Node, so the work is done by one child that reads a line of JSON and writes a line back. It starts on
// first need, and the client ends it with the session.

/** Gives a function that starts each job when the one before it has settled. */
export function newQueue(): <Value>(job: () => Promise<Value>) => Promise<Value> {
  let last: Promise<unknown> = Promise.resolve();
  return (job) => {
    const turn = last.then(job);
    last = turn.catch(() => undefined);
    return turn;
  };
}

const MAX_HEAP_MEGABYTES = 1024;
/** The client takes 4 MiB in one send, and a character may be three bytes. */
const MAX_SENT_CHARS = 1_000_000;

let held: string | undefined;
/** The child answers in order, so requests take turns. */
const inTurn = newQueue();

const escaped = (unit: string): string => `\\u${unit.charCodeAt(0).toString(16)}`;

/** In pieces that the client accepts. A surrogate is escaped first, so that no piece ends inside a character. */
function pieces(line: string): string[] {
  if (line.length <= MAX_SENT_CHARS) return [line];
  const safe = line.replace(/[\ud800-\udfff]/g, escaped);
  const count = Math.ceil(safe.length / MAX_SENT_CHARS);
  return Array.from({ length: count }, (_, at) => safe.slice(at * MAX_SENT_CHARS, (at + 1) * MAX_SENT_CHARS));
}

async function roundTrip($: Engine, token: string, line: string): Promise<Reply> {
  for (const text of pieces(line)) await $.process.send({ token, text });
  let received = '';
  while (!received.endsWith('\n')) {
    const piece = await $.process.read({ token });
    if (piece.exit) throw new Error('its helper process ended');
    if (piece.stream === 'stdout') received += piece.text;
  }
  return JSON.parse(received);
}

function dropChild($: Engine, token: string): void {
  held = undefined;
  $.process.close({ token }).catch(() => undefined);
}

async function takeTurn($: Engine, line: string, timeoutMs: number): Promise<Reply> {
  const argv = ['node', `--max-old-space-size=${MAX_HEAP_MEGABYTES}`, `${$.plugin.root}/dist/child.cjs`];
  held ??= (await $.process.open({ argv })).token;
  const token = held;
  let timer: ReturnType<typeof setTimeout> | undefined;
  const timeout = new Promise<never>((_resolve, reject) => {
    timer = setTimeout(() => reject(new Error(`its helper process did not answer within ${timeoutMs} ms`)), timeoutMs);
  });
  try {
    const reply = await Promise.race([roundTrip($, token, line), timeout]);
    if (reply.isLast) dropChild($, token);
    return reply;
  } catch (error) {
    dropChild($, token);
    throw error;
  } finally {
    clearTimeout(timer);
  }
}

/** Throws if the child hangs or dies. The next request then gets a new one. */
export function sendToChild($: Engine, request: object, timeoutMs: number): Promise<object> {
  // JSON leaves these two raw, and newer versions of Node end a line at them.
  const line = `${JSON.stringify(request).replace(/[\u2028\u2029]/g, escaped)}\n`;
  return inTurn(() => takeTurn($, line, timeoutMs));
}
