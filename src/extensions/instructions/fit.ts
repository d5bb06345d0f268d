import type { Instructions } from './files.js';

/** Shares the room out evenly, with what the short ones leave going to the long. Those that are cut end at a section. */
export function fitted(all: Instructions[], maxChars: number): (Instructions & { isCut: boolean })[] {
  const shares = new Map<Instructions, number>();
  let room = maxChars;
  for (const one of all.toSorted((a, b) => a.text.length - b.text.length)) {
    const share = Math.min(one.text.length, Math.floor(room / (all.length - shares.size)));
    shares.set(one, share);
    room -= share;
  }
  return all.map((one) => {
    const { name, text } = one;
    const share = shares.get(one) ?? 0;
    if (share === text.length) return { name, text, isCut: false };
    const ends = ['\n#', '\n\n', '\n'].map((mark) => text.lastIndexOf(mark, share));
    const end = ends.find((at) => at > share / 2) ?? share;
    return { name, text: `${text.slice(0, end).trimEnd().toWellFormed()}\n[read ${name} for the rest]`, isCut: true };
  });
}
