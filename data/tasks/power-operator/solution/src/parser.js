import { tokenize } from './lexer.js';

export function parse(source) {
  const tokens = tokenize(source);
  const take = (...types) => (types.includes(tokens[0]?.type) ? tokens.shift() : undefined);

  function chain(operand, ...operators) {
    let left = operand();
    for (let token = take(...operators); token; token = take(...operators)) {
      left = { type: 'binary', operator: token.type, left, right: operand() };
    }
    return left;
  }

  const sum = () => chain(product, '+', '-');
  const product = () => chain(unary, '*', '/');
  const unary = () => (take('-') ? { type: 'negate', operand: unary() } : power());

  function power() {
    const left = atom();
    return take('**') ? { type: 'binary', operator: '**', left, right: unary() } : left;
  }

  function atom() {
    if (take('(')) {
      const inner = sum();
      if (!take(')')) throw new SyntaxError('expected )');
      return inner;
    }
    const number = take('number');
    if (!number) throw new SyntaxError('expected a number');
    return number;
  }

  const tree = sum();
  if (tokens.length > 0) throw new SyntaxError(`unexpected ${tokens[0].type}`);
  return tree;
}
