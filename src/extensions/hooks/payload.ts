// Scripts expect Claude Code's names for tools and their arguments.
import type { ToolCall } from '../../core/conversation.js';
import type { Effect } from '../../core/effect.js';
import type { Fields } from '../../core/fields.js';

const NAMES = new Map(
  Object.entries({
    bash: 'Bash',
    edit_file: 'Edit',
    write_file: 'Write',
    read_file: 'Read',
    grep: 'Grep',
    glob: 'Glob',
    web_fetch: 'WebFetch',
    web_search: 'WebSearch',
  }),
);

export function toolPayload(
  { name, arguments: args }: ToolCall,
  effect: Effect,
): { tool_name: string; tool_input: Fields } {
  if (effect.kind === 'mcp')
    return { tool_name: `mcp__${effect.server}__${effect.tool}`, tool_input: effect.arguments };
  const file_path = 'realPath' in effect ? effect.realPath : undefined;
  return { tool_name: NAMES.get(name) ?? name, tool_input: { ...args, file_path } };
}
