import type { Fetch } from '../http/transport.js';

/** Makes data of two lines that the SDK would skip: older llama.cpp's `error:`, and the `[DONE]` of a whole reply. */
export function withSkippedLines(fetch: Fetch): Fetch {
  return async (url, init) => {
    const { body } = await fetch(url, init);
    let pending = '';
    const rewrite = new TransformStream<string, string>({
      transform(text, output) {
        const end = text.lastIndexOf('\n') + 1;
        if (end) output.enqueue(asData(pending + text.slice(0, end)));
        pending = end ? text.slice(end) : pending + text;
      },
      // An event counts only once a blank line follows it, and servers leave out the last.
      flush: (output) => output.enqueue(`${asData(pending)}\n\n`),
    });
    return new Response(
      body?.pipeThrough(new TextDecoderStream()).pipeThrough(rewrite).pipeThrough(new TextEncoderStream()),
    );
  };
}

function asData(lines: string): string {
  return lines
    .replace(/(^|\n)error: ?(\{[^\r\n]*)/g, '$1data: {"error":$2}')
    .replace(/(^|\n)data: ?\[DONE\]/, '$1data: {"done":true}\n\ndata: [DONE]');
}
