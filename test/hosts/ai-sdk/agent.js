// Two turns of a chat that is stored between them, with the SDK's mock model. Prints what the model was sent.
import { convertToModelMessages, generateText, stepCountIs } from 'ai';
import { MockLanguageModelV4 } from 'ai/test';
import { toolsFor } from './recipe.ts';

const text = `${Array.from({ length: 900 }, (_, at) => `ok ${at + 1} - adds item\n`).join('')}Error: 3 cents short\n`;
const tools = () => toolsFor('chat-1', async () => ({ text, exitCode: 1 }));
const call = (toolName, input) => ({ type: 'tool-call', toolCallId: toolName, toolName, input: JSON.stringify(input) });
const steps = [
  () => call('shell', { command: 'npm test' }),
  (prompt) => call('read_more', { id: /\[spillway (\w+)/.exec(JSON.stringify(prompt))[1], lines: '400-401' }),
];
const model = new MockLanguageModelV4({
  async doGenerate({ prompt }) {
    const part = steps.shift()?.(prompt);
    const finishReason = { unified: part ? 'tool-calls' : 'stop' };
    const usage = { inputTokens: {}, outputTokens: {} };
    return { content: [part ?? { type: 'text', text: 'Done.' }], finishReason, usage, warnings: [] };
  },
});

const first = await generateText({ model, tools: tools(), prompt: 'Run the tests.', stopWhen: stepCountIs(5) });
const { toolCallId, input, output } = first.steps[0].toolResults[0];
const stored = [
  { role: 'assistant', parts: [{ type: 'tool-shell', state: 'output-available', toolCallId, input, output }] },
];
await generateText({ model, messages: await convertToModelMessages(stored, { tools: tools() }) });

const results = ({ prompt }) =>
  prompt.flatMap(({ role, content }) => (role === 'tool' ? content.map((part) => part.output) : []));
console.log(JSON.stringify({ isKeptWhole: output.text === text, sent: model.doGenerateCalls.map(results) }));
