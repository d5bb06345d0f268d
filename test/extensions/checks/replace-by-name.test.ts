import { expect, test } from 'vitest';
import { codeBlocks, replaceByName } from '../../../src/extensions/checks/replace-by-name.js';
import { findDefinitions } from '../../../src/workspace/code/by-indentation.js';

const replace = (file, block) => replaceByName(file, block, findDefinitions(file.split('\n')));

test.each([
  ['Python', 'def a(\n    x,\n):\n    s = """\nraw\n"""\n\n    return s\n\nX = 1', 'a 0-8'],
  [
    'methods',
    'class A:\n    def a(self):\n        def inner(): pass\n\n    async def b(self):\n        pass',
    'a 1-3, b 4-6',
  ],
  [
    'JavaScript',
    'export function a() {\n  if (x) {\n  }\n}\nconst b = (x) => x;\nA.prototype.c = function () {\n};',
    'a 0-4, b 4-5, c 5-7',
  ],
  ['a class', 'class A {\n  static a(x) {\n    return x;\n  }\n}\ndescribe("x", function () {\n});', 'a 1-4'],
  ['Go and Rust', 'func (s *S) A(x int) {\n\treturn\n}\npub fn b<T>(x: T)\nwhere\n    T: Copy,\n{\n}', 'A 0-3, b 3-8'],
])('finds the functions of %s', (_, text, expected) => {
  const found = findDefinitions(text.split('\n')).map(({ name, start, end }) => `${name} ${start}-${end}`);
  expect(found.join(', ')).toBe(expected);
});

test.each([
  [
    'keeps the docstring and the neighbours',
    'def a():\n    """Doc.\n    """\n    return 1\n\ndef b():\n    pass\n',
    'def a():\n    return 2\n',
    'def a():\n    """Doc.\n    """\n    return 2\n\ndef b():\n    pass\n',
  ],
  [
    "prefers the old docstring to the model's",
    'def a():\n    """Doc."""\n    return 1\n',
    'def a():\n    """Short."""\n    return 2\n',
    'def a():\n    """Doc."""\n    return 2\n',
  ],
  [
    'indents a method',
    'class A:\n    @cached\n    def a(self):\n        return 1\n',
    'def a(self):\n    return 2\n',
    'class A:\n    @cached\n    def a(self):\n        return 2\n',
  ],
  [
    'keeps an export and a comment',
    '/** Doc. */\nexport function a() {\n  return 1;\n}\n',
    'function a() {\n  return 2;\n}\nconsole.log(a());\n',
    '/** Doc. */\nexport function a() {\n  return 2;\n}\n',
  ],
  [
    'adds the helpers and imports that it uses',
    'import os\n\n# Doc.\ndef a():\n    return 1\n',
    'import math\nimport re\ndef h():\n    return 2\ndef unused():\n    pass\ndef a():\n    return math.floor(h())\n',
    'import math\nimport os\n\ndef h():\n    return 2\n\n# Doc.\ndef a():\n    return math.floor(h())\n',
  ],
  ...[
    'module.exports = { a: (x) => {\n  if (x) {\n    return 2;\n  }\n}};\n',
    'module.exports = {\n  a: (x) => {\n    if (x) {\n      return 2;\n    }\n  },\n};\n',
  ].map((block) => [
    'takes a function that was written into the export',
    'const a = (x) => {\n  return 1;\n}\nmodule.exports = { a, b };\n',
    block,
    'const a = (x) => {\n  if (x) {\n    return 2;\n  }\n}\nmodule.exports = { a, b };\n',
  ]),
  [
    'takes the later of two versions',
    'def a():\n    return 1\n',
    'def a():\n    return 1\n\ndef a():\n    return 2\n',
    'def a():\n    return 2\n',
  ],
])('%s', (_, file, block, expected) => {
  expect(replace(file, block)).toBe(expected);
});

test.each([
  ['a quote of the function', 'def a():\n\n    return 1  \n'],
  ['a snippet', '    return 2\n'],
  ['another function', 'def b():\n    return 2\n'],
])('%s changes nothing', (_, block) => {
  expect(replace('def a():\n    return 1\n', block)).toBeUndefined();
});

test('a name that two methods share is left alone', () => {
  expect(
    replace('class A:\n    def a(s): pass\nclass B:\n    def a(s): pass\n', 'def a(s):\n    return 2\n'),
  ).toBeUndefined();
});

test('a block that was cut off is no block', () => {
  expect(codeBlocks('One:\n```py\na\n```\nTwo:\n```\nb\n')).toEqual(['a\n']);
});
