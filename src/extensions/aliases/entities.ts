const CHARACTERS: Record<string, string> = {
  amp: '&',
  lt: '<',
  gt: '>',
  quot: '"',
  apos: "'",
  '#39': "'",
  '#x27': "'",
};
const ENTITY = new RegExp(`&(${Object.keys(CHARACTERS).join('|')});`, 'g');
const QUOTED = /('[^']*'|"(?:[^"\\]|\\.)*"|\\.|<<[\s\S]*)/;

const decoded = (text: string): string => text.replace(ENTITY, (entity, name: string) => CHARACTERS[name] ?? entity);

/** Outside quotes and here-documents, an HTML entity means nothing to a shell, so the model has escaped its command. */
export function withoutEntities(command: string): string {
  const outside = command
    .split(QUOTED)
    .map((part, index) => (index % 2 ? part : decoded(part)))
    .join('');
  const isAllEscaped = outside !== command && !/[&<>]/.test(command.replace(ENTITY, ''));
  return isAllEscaped ? decoded(command) : outside;
}
