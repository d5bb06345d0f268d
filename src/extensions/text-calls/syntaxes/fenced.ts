// A Markdown code block that holds nothing but calls.
import type { RawCall } from '../../../core/model.js';
import type { Reading, Syntax } from '../syntax.js';

const LANGUAGES = /^(|json[c5]?|xml|text|bash|sh|shell|tool\w*|function\w*)$/i;

export function fenced(inside: Syntax['read']): Syntax {
  return {
    marked: false,
    startsLine: true,
    read(cursor, tools): Reading {
      if (!cursor.eat('```') || !LANGUAGES.test(cursor.run(/\w*/y))) return undefined;
      const lists: RawCall[][] = [];
      while (!cursor.next('```') && !cursor.done) {
        const reading = inside(cursor, tools);
        if (!Array.isArray(reading)) return reading;
        lists.push(reading);
      }
      return lists.some((calls) => calls.length) ? lists.flat() : undefined;
    },
  };
}
