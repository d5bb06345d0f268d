// The package is CommonJS: in the bundle, importing it lazily by its own name would give a default export alone.
export { parse, parseExpression } from '@babel/parser';
