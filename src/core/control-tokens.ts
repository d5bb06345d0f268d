// A server turns the text of a chat template's control token into the token itself, so a file could forge a turn.
// A broken bar after the opening bracket keeps it text. Text that already has bars there gains one more, which
// makes the mapping reversible: such files can still be edited.
const AFTER_ANGLE =
  '[|｜][\\w▁"|｜]{1,40}>|[a-z_]{1,20}\\|>|/?(?:think|tool_call|tool_response|start_of_turn|end_of_turn|bos|eos)>';
const AFTER_SQUARE = '/?(?:INST|SYSTEM_PROMPT|AVAILABLE_TOOLS|TOOL_CALLS|TOOL_RESULTS|THINK)\\]';
const TOKEN = new RegExp(`<(?=¦*(?:${AFTER_ANGLE}))|\\[(?=¦*(?:${AFTER_SQUARE}))`, 'g');
const ESCAPED = new RegExp(`(<)¦(?=¦*(?:${AFTER_ANGLE}))|(\\[)¦(?=¦*(?:${AFTER_SQUARE}))`, 'g');

/** For text on its way to the model. */
export function escapeControlTokens(text: string): string {
  return text.replace(TOKEN, '$&¦');
}

/** For text that the model copied back, in the arguments of a call. */
export function unescapeControlTokens(text: string): string {
  return text.replace(ESCAPED, '$1$2');
}
