const OPERATIONS = {
  '+': (a, b) => a + b,
  '-': (a, b) => a - b,
  '*': (a, b) => a * b,
  '/': (a, b) => a / b,
  '**': (a, b) => a ** b,
};

export function evaluate(node) {
  if (node.type === 'number') return node.value;
  if (node.type === 'negate') return -evaluate(node.operand);
  return OPERATIONS[node.operator](evaluate(node.left), evaluate(node.right));
}
