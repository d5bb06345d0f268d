import { resolve } from 'node:path';
import { expect, test } from 'vitest';
import { otherAgent } from '../../src/bench/other-agent.js';

const job = { model: { servedName: 'm', window: 8192 }, url: 'http://127.0.0.1:1', scratch: '/s' };
const argvOf = (option, text) => otherAgent(option, []).agent.launch({ ...job, text }).argv;

test('the task stays one argument, as it is, however the command quotes it', () => {
  const text = 'a "b" \'c\' $(d) `e` $& {model}\nf';
  const argv = argvOf(`x {task} '{task}' "Do: {task}" --ask={task} {model} {url}`, text);
  expect(argv).toEqual(['x', text, text, `Do: ${text}`, `--ask=${text}`, 'm', 'http://127.0.0.1:1/v1']);
});

test('a name can come first, and a script is found from where the user is', () => {
  const { name, agent } = otherAgent('mine: node scripts/build.js {task}', ['/extra']);
  expect([name, agent.readable]).toEqual(['mine', [resolve('scripts/build.js'), '/extra']]);
  expect(agent.launch({ ...job, text: 't' }).argv).toEqual(['node', resolve('scripts/build.js'), 't']);
});

test.each(['', 'x', 'x {task} | y', 'x {task} > f', 'A=1 x {task}', 'x $A {task}', 'x "{task}', 'x {task} &'])(
  '%j is refused',
  (option) => expect(() => otherAgent(option, [])).toThrow('--agent'),
);
