const HEAD_LENGTH = 80;

/** Follows Markdown as it streams, just far enough to know where text is quoted. */
export class MarkdownPlace {
  /** The start of the current line, less its indentation. */
  private head = '';
  private fence = '';
  /** The backticks that opened the current code span, and those of the run that is being read. */
  private span = 0;
  private ticks = 0;

  get startsLine(): boolean {
    return this.head === '';
  }

  /** In a code block, a code span or a block quote. */
  get isQuoted(): boolean {
    return this.fence !== '' || this.spanAfterTicks() > 0 || this.head.startsWith('>');
  }

  pass(text: string): void {
    for (const char of text) {
      if (char === '`') this.ticks++;
      else [this.span, this.ticks] = [this.spanAfterTicks(), 0];
      if (char === '\n') this.endLine();
      else if (this.head ? this.head.length < HEAD_LENGTH : char.trim()) this.head += char;
    }
  }

  private spanAfterTicks(): number {
    return this.ticks === this.span ? 0 : this.span || this.ticks;
  }

  private endLine(): void {
    const [, marks = '', info = ''] = /^(`{3,}(?!.*`)|~{3,})(.*)/s.exec(this.head) ?? [];
    if (!this.fence) this.fence = marks;
    else if (marks.startsWith(this.fence) && !info.trim()) this.fence = '';
    this.head = '';
    this.span = 0;
  }
}
