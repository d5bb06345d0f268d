import { expect, it } from 'vitest';
import { describeLayout, surveyFiles } from '../../src/workspace/describe.js';
import { tempFolder } from '../support/folders.js';

const many = (n, name) => Object.fromEntries(Array.from({ length: n }, (_, i) => [name(i), '']));
async function layoutOf(files) {
  const project = tempFolder(files);
  return describeLayout(project, await surveyFiles(project));
}

it('shows all of a small project but what is ignored', async () => {
  const files = { '.gitignore': 'out/', 'out/a': '', 'node_modules/b/c': '', 'src/x/d.ts': '', 'my notes.md': '' };
  expect(await layoutOf(files)).toBe('"my notes.md" src/x/d.ts');
});

it('leaves large folders closed', async () => {
  expect(await layoutOf({ ...many(200, (i) => `data/${i}.csv`), 'src/a.py': '' })).toBe('data/ src/a.py');
});

it('opens the source folder before a smaller one', async () => {
  const layout = await layoutOf({ ...many(20, (i) => `docs/${i}.md`), ...many(30, (i) => `src/${i}.py`) });
  expect(layout).toMatch(/^docs\/ src\/0\.py/);
});

it('opens the source all the way down before any example', async () => {
  const layout = await layoutOf({
    ...many(12, (i) => `examples/e${i}/main.py`),
    ...many(25, (i) => `src/pkg/module${i}.py`),
  });
  expect(layout).toMatch(/^examples\/ src\/pkg\/module0\.py/);
});

it('cuts a crowded top level, folders first', async () => {
  const layout = await layoutOf({ ...many(200, (i) => `${i}.csv`), 'src/a.py': '' });
  expect(layout).toMatch(/^src\/ 0\.csv .* \(and \d+ others\)$/);
  expect(layout.length).toBeLessThan(450);
});
