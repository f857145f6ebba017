import { sendEvents } from '../support/model-server.js';

/** The Gemini API's format. A result that the client reports as an error starts with `ERROR: `. */
export const generateContent = {
  offersTools: (body) => body.tools?.some(({ functionDeclarations }) => functionDeclarations?.length > 0),

  resultsIn: ({ contents }) =>
    contents
      .flatMap(({ parts }) => parts.flatMap((part) => part.functionResponse ?? []))
      .map(({ id, response }) => ({
        id: /call\d+$/.exec(id)?.[0],
        text: response.output ?? `ERROR: ${response.error}`,
      })),

  send(response, { tool, input, text }, { id, path }) {
    const part = tool ? { functionCall: { id, name: tool, args: input } } : { text };
    const reply = {
      candidates: [{ content: { role: 'model', parts: [part] }, finishReason: 'STOP' }],
      usageMetadata: { promptTokenCount: 100, candidatesTokenCount: 10, totalTokenCount: 110 },
    };
    if (path.includes(':streamGenerateContent')) sendEvents(response, [reply]);
    else response.writeHead(200, { 'content-type': 'application/json' }).end(JSON.stringify(reply));
  },
};
