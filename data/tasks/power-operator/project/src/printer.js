const LEVELS = { '+': 1, '-': 1, '*': 2, '/': 2, negate: 3, number: 4 };

const levelOf = (node) => LEVELS[node.operator ?? node.type];
const atLeast = (level, node) => (levelOf(node) < level ? `(${print(node)})` : print(node));

export function print(node) {
  if (node.type === 'number') return String(node.value);
  const level = levelOf(node);
  if (node.type === 'negate') return `-${atLeast(level, node.operand)}`;
  return `${atLeast(level, node.left)} ${node.operator} ${atLeast(level + 1, node.right)}`;
}
