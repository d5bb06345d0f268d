import { describe, expect, test } from 'vitest';
import { resolveCall } from '../../../src/extensions/aliases/resolve-call.js';
import { findTextCalls, hasBrokenCall } from '../../../src/extensions/text-calls/find.js';
import { CALLS, fence, JSON_LIST, JSON_READ, LIST, PROSE, READ, XML_READ } from './samples.js';
import { TOOLS, tool } from './tools.js';

const find = (text, thinking = '', tools = TOOLS) => findTextCalls({ text, thinking }, tools);
const tag = (inside) => `<tool_call>${inside}</tool_call>`;

describe.each(Object.entries(CALLS))('%s', (_, [markup, ...calls]) => {
  const resolved = (found) => found?.calls.map((call) => resolveCall(call, TOOLS)).map(({ repaired, ...call }) => call);

  test('is found alone, after prose, and at the end of the reasoning', () => {
    expect(resolved(find(markup))).toEqual(calls);
    expect(resolved(find(`Checking.\n${markup}\n`))).toEqual(calls);
    expect(resolved(find('', `Need it.\n${markup}`))).toEqual(calls);
    expect(hasBrokenCall(markup, TOOLS)).toBe(false);
  });

  test('leaves only the prose', () => {
    expect(find(`Checking.\n${markup}\n`, 'Hm.')).toMatchObject({ text: 'Checking.', thinking: 'Hm.' });
    expect(find('', `Need it.\n${markup}`)).toMatchObject({ text: '', thinking: 'Need it.' });
  });

  test('gives no altered call when it is cut off anywhere', () => {
    for (let length = 0; length < markup.length; length++) {
      const found = resolved(find(markup.slice(0, length))) ?? [];
      expect(found).toEqual(calls.slice(0, found.length));
    }
  });
});

test.each(
  Object.entries({
    ...PROSE,
    'an example at the very end': `For example:\n${fence(JSON_LIST)}`,
    'a tagged example': `A call looks like this:\n${tag(JSON_LIST)}\nThe server parses it.`,
    'an explanation': `Here is how a call is written:\n\n${fence(JSON_LIST)}`,
    'a tagged call that is only shown': `Qwen sends this to the server:\n${tag(JSON_LIST)}\nThe server parses it.`,
    'a warning': `Never run this:\n${JSON_LIST}`,
    'settings that share an alias': '{"name":"run","command":"npm start"}',
    'a Python comprehension': 'Use [glob(p) for p in patterns]',
    'a definition in its envelope': JSON.stringify({ type: 'function', function: TOOLS[4] }),
    'an idea': `I could send ${JSON_LIST}`,
    'a tagged call within a sentence': `It sent ${tag(JSON_LIST)} twice.`,
    'JSON that names no tool': '{"name":"fly","arguments":{}}',
    'a package with the name of a tool': '{"name":"glob-tools","version":"1"}\n{"name":"glob","version":"1"}',
    "a tool's definition": JSON.stringify(TOOLS[0]),
    'a stray closer': 'Done.</tool_call>',
  }),
)('%s is neither a call nor a broken one', (_, text) => {
  expect(find(text)).toBeUndefined();
  expect(hasBrokenCall(text, TOOLS)).toBe(false);
});

test.each(
  Object.entries({
    'cut-off JSON': '<tool_call>{"name":"write_file","arguments":{"path":"a.txt","content":"hal',
    'cut-off bare JSON': '{"name":"write_file","arguments":{"path":"a.txt","content":"half"',
    'a lone opener': 'Reading.\n<tool_call>',
    'quotes that are not escaped': tag('{"name":"bash","arguments":{"command":"echo "hi""}}'),
    'a missing argument': '{"name":"write_file","arguments":{"path":"a.txt"}}',
    'an unclosed parameter':
      '<function=write_file>\n<parameter=path>\na\n<parameter=content>\nb\n</parameter>\n</function>',
    'markup in a key': tag('read_file<arg_key><arg_key>path</arg_key><arg_value>a</arg_value>'),
    'a Python expression': '[bash(command="rm " + name)]',
    'a call within a broken call': `<tool_call>{"name":"write_file","arguments":{"content":oops\n${tag(JSON_LIST)}`,
    'the last step of a plan': `First:\n${fence(JSON_READ)}\nThen:\n${fence(JSON_LIST)}`,
  }),
)('%s is broken, and nothing runs', (_, text) => {
  expect(find(text)).toBeUndefined();
  expect(hasBrokenCall(text, TOOLS)).toBe(true);
});

test('tagged calls count between paragraphs', () => {
  const found = find(`First.\n${tag(JSON_READ)}\nThen.\n${tag(JSON_LIST)}\nWaiting.`);
  expect(found.calls).toEqual([READ, LIST]);
  expect(found.text.split(/\n+/)).toEqual(['First.', 'Then.', 'Waiting.']);
});

test('a real call runs, and the example before it does not', () => {
  expect(find(`It sent:\n${fence(JSON_LIST)}\nLet me check.\n${tag(JSON_READ)}`).calls).toEqual([READ]);
});

test.each([
  'Let me read example.py:',
  'I could not find it, so I will look:',
  'It might be in src.',
  'Let me see the rest, e.g. the tests:',
  'It looks like the bug is in a.txt.',
  'I would like to see it. Reading:',
])('"%s" does not make a call an example', (leadIn) => expect(find(`${leadIn}\n${JSON_READ}`).calls).toEqual([READ]));

test('what follows a result that the model made up is dropped', () => {
  const invented = `${tag(JSON_READ)}\n<tool_response>\nempty\n</tool_response>\n${tag(JSON_LIST)}\nDone.`;
  expect(find(invented)).toEqual({ text: '', thinking: '', calls: [READ] });
});

test('a whole call runs though the next is unfinished', () => {
  expect(find(`${tag(JSON_READ)}\n<tool_call>{"name":"ba`)).toEqual({ text: '', thinking: '', calls: [READ] });
});

test('reasoning counts only where it ends with the call and there is no answer', () => {
  expect(find('Nothing to do.', tag(XML_READ))).toBeUndefined();
  expect(find('', `${tag(XML_READ)}\nNo, wait.`)).toBeUndefined();
  expect(find('', `${tag(JSON_LIST)}\nNo, better:\n${tag(XML_READ)}`).calls).toEqual([READ]);
  expect(find(JSON_READ, JSON_READ).calls).toEqual([READ]);
});

test('a glued GLM key is split at the longest offered name', () => {
  const found = find(tag('read_filepath</arg_key><arg_value>a.txt</arg_value>'), '', [tool('read', {}), ...TOOLS]);
  expect(found.calls).toEqual([READ]);
});

test("another agent's name counts before JSON", () => {
  expect(find('Shell.exec{"cmd":"pwd"}').calls).toEqual([{ name: 'Shell.exec', arguments: { cmd: 'pwd' } }]);
});
