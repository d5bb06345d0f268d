const LEVELS = { '+': 1, '-': 1, '*': 2, '/': 2, negate: 3, '**': 4, number: 5 };

const levelOf = (node) => LEVELS[node.operator ?? node.type];
const atLeast = (level, node) => (levelOf(node) < level ? `(${print(node)})` : print(node));

export function print(node) {
  if (node.type === 'number') return String(node.value);
  const level = levelOf(node);
  if (node.type === 'negate') return `-${atLeast(level, node.operand)}`;
  if (node.operator === '**') return `${atLeast(level + 1, node.left)} ** ${atLeast(LEVELS.negate, node.right)}`;
  return `${atLeast(level, node.left)} ${node.operator} ${atLeast(level + 1, node.right)}`;
}
