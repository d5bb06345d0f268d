/** A byte-order mark names the encoding. Without one it is UTF-8: nothing is guessed. */
function encodingOf(bytes: Uint8Array): 'utf-8' | 'utf-16le' | 'utf-16be' {
  if (bytes[0] === 0xff && bytes[1] === 0xfe) return 'utf-16le';
  return bytes[0] === 0xfe && bytes[1] === 0xff ? 'utf-16be' : 'utf-8';
}

export const isUtf16 = (bytes: Uint8Array): boolean => encodingOf(bytes) !== 'utf-8';

/** The text of a file as users save it, without its byte-order mark. */
export function decodeText(bytes: Uint8Array, options?: { fatal: boolean }): string {
  return new TextDecoder(encodingOf(bytes), options).decode(bytes);
}

/** Turns UTF-16 into UTF-8, mark and all. Other bytes, and UTF-16 that would not survive the way back, stay as they are. */
export function asUtf8(bytes: Buffer): Buffer {
  if (!isUtf16(bytes)) return bytes;
  const utf8 = Buffer.from(`\uFEFF${decodeText(bytes)}`);
  return encodedLike(bytes, utf8).equals(bytes) ? utf8 : bytes;
}

/** The way back from `asUtf8`. */
export function encodedLike(original: Buffer, utf8: Buffer): Buffer {
  const encoding = encodingOf(original);
  if (encoding === 'utf-8') return utf8;
  const bytes = Buffer.from(utf8.toString(), 'utf16le');
  return encoding === 'utf-16be' ? bytes.swap16() : bytes;
}
