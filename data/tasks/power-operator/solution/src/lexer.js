export function tokenize(source) {
  return (source.match(/\d+(?:\.\d+)?|\*\*|\S/g) ?? []).map((text) => {
    if (/^\d/.test(text)) return { type: 'number', value: Number(text) };
    if (text === '**' || '+-*/()'.includes(text)) return { type: text };
    throw new SyntaxError(`unexpected ${text}`);
  });
}
