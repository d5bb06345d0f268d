const SPACE = /\s*/y;

/** A place in text that may still be arriving. Parsers only move it forward, which keeps their work linear. */
export class Cursor {
  /** Whether a read ran into the end, so that more text could have changed its answer. */
  hitEnd = false;

  constructor(
    readonly text: string,
    public at = 0,
  ) {}

  get done(): boolean {
    this.hitEnd ||= this.at >= this.text.length;
    return this.at >= this.text.length;
  }

  /** The first of `options` that comes next. */
  sees(...options: string[]): string | undefined {
    const left = this.text.length - this.at;
    return options.find((option) => {
      this.hitEnd ||= left < option.length && option.startsWith(this.text.slice(this.at));
      return this.text.startsWith(option, this.at);
    });
  }

  /** Passes the first of `options` that comes next. */
  eat(...options: string[]): string | undefined {
    const found = this.sees(...options);
    this.at += found?.length ?? 0;
    return found;
  }

  /** Passes white space, and then the first of `options` that comes next. */
  next(...options: string[]): string | undefined {
    return this.skipSpace().eat(...options);
  }

  /** Passes a run of characters, given as one repeated class in a sticky pattern. */
  run(pattern: RegExp): string {
    pattern.lastIndex = this.at;
    const found = pattern.exec(this.text)?.[0] ?? '';
    this.at += found.length;
    this.hitEnd ||= this.at === this.text.length;
    return found;
  }

  skipSpace(): this {
    this.run(SPACE);
    return this;
  }

  /** Passes `closer` and gives the text before it. Without one, the rest is used up. */
  until(closer: string): string | undefined {
    const start = this.at;
    const end = this.text.indexOf(closer, start);
    this.hitEnd ||= end < 0;
    this.at = end < 0 ? this.text.length : end + closer.length;
    return end < 0 ? undefined : this.text.slice(start, end);
  }
}
