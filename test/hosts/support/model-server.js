import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';

/** Replaces each `<<pattern>>` with the pattern's first group in the latest result that matches, as a model would. */
function withQuotes(step, results) {
  const quoted = (whole, pattern) =>
    results.map((result) => new RegExp(pattern).exec(result)?.[1]).findLast(Boolean) ?? whole;
  const fill = (_key, value) => (typeof value === 'string' ? value.replace(/<<(.+?)>>/g, quoted) : value);
  return JSON.parse(JSON.stringify(step), fill);
}

/**
 * A model on loopback that plays `steps` in order, each `{ name, tool, input }` or `{ text }`. Only a request that
 * offers tools takes a step; any other, such as one for a title or a summary, is answered with `aside`.
 * `pages` maps a path to the plain text served there, and a step's `{{api}}` stands for the server's address.
 *
 * `format` is the wire format:
 * - `offersTools(body, path)`
 * - `resultsIn(body)`: the tool results in a request, as `{ id, text }`
 * - `send(response, step, { id, body, path })`: writes the reply, where `id` names the step's tool call
 */
export async function startModel(format, { steps, aside = 'Noted.', pages = {} }) {
  const requests = [];
  const calls = [];
  const waiting = [...steps];
  const results = () => requests.filter(({ main }) => main).flatMap(({ body }) => format.resultsIn(body));

  function nextStep(id) {
    const scripted = JSON.stringify(waiting.shift() ?? { text: 'Done.' }).replaceAll('{{api}}', url);
    const step = withQuotes(
      JSON.parse(scripted),
      results().map((result) => result.text),
    );
    if (step.tool) calls.push({ ...step, id });
    return step;
  }

  const server = createServer(async (request, response) => {
    const path = request.url;
    if (request.method !== 'POST') {
      response.writeHead(path in pages ? 200 : 404, { 'content-type': 'text/plain' }).end(pages[path]);
      return;
    }
    const body = JSON.parse(await text(request));
    const main = format.offersTools(body, path);
    const id = `call${requests.push({ path, main, body })}`;
    format.send(response, main ? nextStep(id) : { text: aside }, { id, body, path });
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const url = `http://127.0.0.1:${server.address().port}`;

  /** Stops the server. `seen` holds, under each step's `name`, its result as first sent to the model. */
  function finish() {
    server.close();
    server.closeAllConnections();
    const sent = results();
    const seen = calls.map(({ name, id }) => [name ?? id, sent.find((result) => result.id === id)?.text]);
    return { requests, calls, seen: Object.fromEntries(seen) };
  }
  return { url, finish };
}

/** Answers with server-sent events. An event that is not a string goes out as JSON. */
export function sendEvents(response, events) {
  response.writeHead(200, { 'content-type': 'text/event-stream' });
  const data = events.map((event) => (typeof event === 'string' ? event : JSON.stringify(event)));
  response.end(data.map((line) => `data: ${line}\n\n`).join(''));
}
