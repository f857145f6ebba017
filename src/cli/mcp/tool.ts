import type { CallToolResult, McpServer } from '@modelcontextprotocol/server';
import * as z from 'zod/mini';
import type { SessionRuntime } from '../../sessions/reader.ts';

/** Adds one tool to the server. The runtime is opened for each call, as settings may change. */
export type McpTool = (server: McpServer, openRuntime: () => Promise<SessionRuntime>) => void;

interface ToolSpec<Shape extends z.core.$ZodShape> {
  name: string;
  /** The model may pay for this text in every request. */
  description: string;
  input: Shape;
  /** Set for a tool that changes what is stored, so that a client can ask its user first. */
  writes?: boolean;
  /** Text is sent as it is, and anything else as JSON. An error's message goes to the model as a failed call. */
  run(input: z.infer<z.ZodMiniObject<Shape>>, runtime: SessionRuntime): string | object | Promise<string | object>;
}

export function described<Schema extends z.ZodMiniType>(schema: Schema, description: string): Schema {
  z.globalRegistry.add(schema, { description });
  return schema;
}

export function mcpTool<Shape extends z.core.$ZodShape>(spec: ToolSpec<Shape>): McpTool {
  const { name, description, writes = false } = spec;
  const schema = z.object(spec.input);
  // zod/mini validates as a Standard Schema, but does not describe itself as one.
  const inputSchema = {
    '~standard': {
      ...schema['~standard'],
      jsonSchema: z.toJSONSchema(schema, { io: 'input' })['~standard'].jsonSchema,
    },
  };
  const annotations = { readOnlyHint: !writes, openWorldHint: false };
  return (server, openRuntime) => {
    server.registerTool(name, { description, inputSchema, annotations }, async (input): Promise<CallToolResult> => {
      const answer = await spec.run(input as z.infer<z.ZodMiniObject<Shape>>, await openRuntime());
      return { content: [{ type: 'text', text: typeof answer === 'string' ? answer : JSON.stringify(answer) }] };
    });
  };
}
