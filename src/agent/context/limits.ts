const MAX_OUTPUT_CHARS = 30_000;
const MIN_OUTPUT_CHARS = 600;

/** How a window is shared out, in tokens. Each reserve is a share of it, so that none can exceed it. */
export interface WindowLimits {
  /** The fill at which room is made: 85%, or less where a summary would then not fit. */
  compactAt: number;
  summary: number;
  /** For one extension's part of the system prompt. */
  prompt: number;
}

export function limitsFor(window: number): WindowLimits {
  return {
    compactAt: Math.floor(window - Math.max(window * 0.15, Math.min(1200, window * 0.25))),
    summary: Math.floor(Math.min(1500, window / 10)),
    prompt: Math.floor(window / 5),
  };
}

/** The characters for each result of a reply: a fifth of the window for one call, and half as much again for several. */
export function outputChars(window: number, tokensPerByte: number, calls: number): number {
  const share = Math.min(1, 1.5 / calls) / 5;
  const chars = Math.floor((window * share) / Math.max(tokensPerByte, 1 / 4));
  return Math.min(MAX_OUTPUT_CHARS, Math.max(MIN_OUTPUT_CHARS, chars));
}
