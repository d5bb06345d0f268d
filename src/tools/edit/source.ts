import { isUtf8 } from 'node:buffer';
import { sharedEnds } from '../../core/text.js';

/** Replaces `start` up to `end` of a source's text. */
export interface Splice {
  start: number;
  end: number;
  text: string;
}

const BOM = '\xEF\xBB\xBF';

/** A model's text in the form of `Source.text`. */
export function toBytes(text: string): string {
  return Buffer.from(text.replace(/^\uFEFF/, '').replaceAll('\r\n', '\n')).toString('latin1');
}

/** A file in a form that a model's text can be matched against, and the way back to its exact bytes. */
export class Source {
  /** One character for each byte, so that no encoding is assumed. It has no byte-order mark, and LF for CRLF. */
  readonly text: string;
  private readonly bom: string;
  private readonly raw: string;
  private readonly isUtf8: boolean;

  constructor(bytes: Buffer) {
    const all = bytes.toString('latin1');
    this.isUtf8 = isUtf8(bytes);
    this.bom = all.startsWith(BOM) ? BOM : '';
    this.raw = all.slice(this.bom.length);
    this.text = this.raw.replaceAll('\r\n', '\n');
  }

  /** Counted from 1. */
  lineAt(index: number): number {
    return this.text.slice(0, index).split('\n').length;
  }

  /** In Shift-JIS, GBK, Big5 and their kin, the second byte of a character can look like ASCII, from `0` up. */
  mayBeInsideCharacter(index: number): boolean {
    return !this.isUtf8 && index > 0 && /^[\x80-\xff][0-9@-\xff]/.test(this.text.slice(index - 1, index + 1));
  }

  /** The file with these splices, which are in order. One that overlaps the last is left out. */
  spliced(splices: readonly Splice[]): Buffer {
    const parts = [this.bom];
    let [index, rawIndex, covered] = [0, 0, 0];
    const advance = (to: number): string => {
      const from = rawIndex;
      for (; index < to; index++) rawIndex += this.raw.startsWith('\r\n', rawIndex) ? 2 : 1;
      return this.raw.slice(from, rawIndex);
    };
    for (const splice of splices) {
      if (splice.start < covered) continue;
      covered = splice.end;
      const { start, end, text } = narrowed(this.text, splice);
      parts.push(advance(start));
      const lineEnds = advance(end).match(/\r?\n/g) ?? [];
      let next = 0;
      parts.push(text.replace(/\n/g, () => (lineEnds[next++] ??= lineEnds.at(-1) ?? this.lineEndNear(rawIndex))));
    }
    return Buffer.from(parts.join('') + this.raw.slice(rawIndex), 'latin1');
  }

  /** A whole new content with this file's byte-order mark, and the line end that most of its lines have. */
  rewritten(content: string): Buffer {
    const text = toBytes(content);
    if (text === this.text) return this.spliced([]);
    const crlf = 2 * (this.raw.length - this.text.length) >= this.lineAt(this.text.length);
    return Buffer.from(this.bom + (crlf ? text.replaceAll('\n', '\r\n') : text), 'latin1');
  }

  private lineEndNear(rawIndex: number): string {
    const next = this.raw.indexOf('\n', rawIndex);
    return this.raw[(next < 0 ? this.raw.lastIndexOf('\n') : next) - 1] === '\r' ? '\r\n' : '\n';
  }
}

/** Leaves out what the old and the new text share at either end, so that those lines keep their own line ends. */
function narrowed(source: string, { start, end, text }: Splice): Splice {
  const [head, tail] = sharedEnds(source.slice(start, end), text);
  return { start: start + head, end: end - tail, text: text.slice(head, text.length - tail) };
}
