import { tempFolder } from '../support/folders.js';

const pythonTest = (a, b) => `import unittest
from calc import add

class Test(unittest.TestCase):
    def test_add(self):
        self.assertEqual(add(${a}, ${b}), ${a + b})
`;

const nodeTest = (a, b) => `import assert from 'node:assert';
import { test } from 'node:test';
import { add } from './calc.mjs';

test('adds', () => assert.equal(add(${a}, ${b}), ${a + b}));
`;

export const NODE_SOLUTION = 'export const add = (a, b) => a + b;\n';

export const PYTHON_TASK = {
  'task.toml': 'language = "python"\ntext = "Fix add."\n',
  'project/calc.py': 'def add(a, b):\n    return a - b\n',
  'project/test_calc.py': pythonTest(2, 3),
  'hidden/test_hidden.py': pythonTest(10, 7),
  'solution/calc.py': 'def add(a, b):\n    return a + b\n',
};

export const NODE_TASK = {
  'task.toml': 'language = "javascript"\ntext = "Fix add."\n',
  'project/calc.mjs': 'export const add = (a, b) => a - b;\n',
  'project/calc.test.mjs': nodeTest(2, 3),
  'hidden/hidden.test.mjs': nodeTest(10, 7),
  'solution/calc.mjs': NODE_SOLUTION,
};

/** A folder of tasks, from their files by name. */
export function tasksFolder(tasks) {
  const files = Object.entries(tasks).flatMap(([name, task]) =>
    Object.entries(task).map(([path, content]) => [`${name}/${path}`, content]),
  );
  return tempFolder(Object.fromEntries(files));
}
