import { evaluate } from './evaluate.js';
import { parse } from './parser.js';

export const calculate = (source) => evaluate(parse(source));
