import wrapAnsi from 'wrap-ansi';

const WIDTH = 80;

/** Prints a paragraph within 80 columns. With a label, the text hangs beside it. */
export function say(text = '', label = '', indent = label.length): void {
  const lines = wrapAnsi(text, WIDTH - indent).split('\n');
  process.stdout.write(`${label}${lines.join(`\n${' '.repeat(indent)}`)}\n`);
}
