const CELL = { width: 8.4, height: 19 };
const MARGIN = 18;
const FONTS = "'DejaVu Sans Mono', Menlo, Consolas, monospace";

/** The colours run from black to white in the terminal's order. */
const THEMES = {
  dark: {
    paper: '#16181d',
    ink: '#dfe3ea',
    colours: ['#16181d', '#f07178', '#8fd18a', '#e9c46a', '#7aa7f5', '#c99af0', '#62c8d6', '#dfe3ea'],
  },
  light: {
    paper: '#ffffff',
    ink: '#22262c',
    colours: ['#22262c', '#c62f36', '#1d7a34', '#8f6500', '#2059c4', '#8a3fc0', '#0d7889', '#ffffff'],
  },
};

const escapeXml = (text) => text.replace(/[&<>]/g, (char) => `&#${char.charCodeAt(0)};`);
const round = (number) => Number(number.toFixed(1));

/** A picture of an emulator's scrollback and window, down to the last row in use. */
export function toSvg(emulator, theme = 'dark') {
  const palette = THEMES[theme];
  const buffer = emulator.buffer.active;
  const rows = Array.from({ length: buffer.length }, (_, y) => runsOf(buffer.getLine(y), palette));
  const used = rows.findLastIndex((runs) => runs.some(({ text }) => text.trim())) + 1;
  const width = round(emulator.cols * CELL.width + 2 * MARGIN);
  const height = used * CELL.height + 2 * MARGIN;
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}" viewBox="0 0 ${width} ${height}" role="img" font-family="${FONTS}" font-size="14" xml:space="preserve">`,
    '<title>lcode in a terminal</title>',
    `<rect width="100%" height="100%" rx="8" fill="${palette.paper}"/>`,
    ...rows.slice(0, used).map((runs, y) => runs.map((run) => drawRun(run, y, palette)).join('')),
    '</svg>\n',
  ].join('\n');
}

/** A row as stretches of one style. Beyond ASCII each character stands alone, as fonts differ on its width. */
function runsOf(line, { ink, colours }) {
  const runs = [];
  for (let x = 0; x < line.length; x++) {
    const cell = line.getCell(x);
    if (cell.getWidth() === 0) continue;
    const text = cell.getChars() || ' ';
    const look = {
      colour: cell.isFgPalette() ? colours[cell.getFgColor() % 8] : ink,
      inverse: cell.isInverse(),
      attributes: [
        cell.isBold() ? ' font-weight="bold"' : '',
        cell.isItalic() ? ' font-style="italic"' : '',
        cell.isUnderline() ? ' text-decoration="underline"' : '',
        cell.isDim() ? ' fill-opacity=".6"' : '',
      ].join(''),
    };
    const key = text <= '~' ? JSON.stringify(look) : x;
    const last = runs.at(-1);
    if (last?.key === key) Object.assign(last, { text: last.text + text, cells: last.cells + 1 });
    else runs.push({ ...look, key, x, text, cells: cell.getWidth() });
  }
  return runs;
}

function drawRun({ x, text, cells, colour, inverse, attributes }, y, { paper }) {
  const left = (column) => round(MARGIN + column * CELL.width);
  const top = MARGIN + y * CELL.height;
  const box = `<rect x="${left(x)}" y="${top}" width="${round(cells * CELL.width)}" height="${CELL.height}" fill="${colour}"/>`;
  const start = left(x + text.search(/\S/));
  const words = `<text x="${start}" y="${top + 14}" fill="${inverse ? paper : colour}"${attributes}>${escapeXml(text.trim())}</text>`;
  return (inverse ? box : '') + (text.trim() ? words : '');
}
