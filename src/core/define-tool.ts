import * as z from 'zod';
import { ArgumentsError } from './errors.js';
import type { PreparedCall, Tool, ToolOutput } from './tool.js';

interface ToolDefinition<Arguments extends z.ZodObject> {
  name: string;
  description: string;
  arguments: Arguments;
  prepare(args: z.output<Arguments>): Promise<PreparedCall>;
}

/** Builds a tool whose arguments zod both describes to the model and validates. */
export function defineTool<Arguments extends z.ZodObject>(definition: ToolDefinition<Arguments>): Tool {
  const { name, description } = definition;
  const { properties, required } = z.toJSONSchema(definition.arguments, { io: 'input', override: dropBounds });
  return {
    name,
    description,
    parameters: { type: 'object', properties, required },
    async prepare(args) {
      const parsed = definition.arguments.safeParse(args);
      if (parsed.success) return definition.prepare(parsed.data);
      const faults = parsed.error.issues.map(({ path: [key], message }) =>
        args[String(key)] === undefined ? `${String(key)} is missing` : `${String(key)}: ${message}`,
      );
      const names = Object.keys(properties ?? {}).map((key) => (required?.includes(key) ? key : `${key}?`));
      throw new ArgumentsError(`${faults.join('; ')}. Call ${name}(${names.join(', ')}).`);
    },
  };
}

/** Bounds cost tokens, Ollama drops them, and llama.cpp's grammar refuses some. */
function dropBounds({ jsonSchema }: { jsonSchema: Record<string, unknown> }): void {
  for (const key of ['minimum', 'maximum', 'exclusiveMinimum', 'minLength', 'maxLength', 'pattern', 'default']) {
    delete jsonSchema[key];
  }
}

/** The same tool, with its output passed through `change`. */
export function afterRun(tool: Tool, change: (output: ToolOutput) => Promise<ToolOutput>): Tool {
  return {
    ...tool,
    async prepare(args) {
      const { effect, run } = await tool.prepare(args);
      return { effect, run: async (context) => change(await run(context)) };
    },
  };
}
