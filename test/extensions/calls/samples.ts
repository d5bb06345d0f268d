export const READ = { name: 'read_file', arguments: { path: 'a.txt' } };
export const LIST = { name: 'bash', arguments: { command: 'ls' } };
export const write = (content, path = 'a.txt') => ({ name: 'write_file', arguments: { path, content } });

const ARGS = '{"path":"a.txt"}';
export const JSON_READ = JSON.stringify(READ);
export const JSON_LIST = JSON.stringify(LIST);
export const XML_READ = '<function=read_file>\n<parameter=path>\na.txt\n</parameter>\n</function>';
export const fence = (text, language = 'json') => `\`\`\`${language}\n${text}\n\`\`\``;

const xmlWrite = (content) =>
  `<function=write_file>\n<parameter=path>\na.txt\n</parameter>\n<parameter=content>\n${content}\n</parameter>\n</function>`;
const dsml = (p) =>
  `<${p}invoke name="read_file"><${p}parameter name="path" string="true">a.txt</${p}parameter></${p}invoke>`;

/** Markup in every syntax, and the calls that it resolves to. */
export const CALLS = {
  'bare JSON': [JSON_READ, READ],
  'pretty JSON': [JSON.stringify(READ, null, 2), READ],
  'fenced JSON': [fence(JSON_READ), READ],
  'a fence with CRLF': [fence(JSON_READ).replaceAll('\n', '\r\n'), READ],
  'two objects on two lines': [`${JSON_READ}\n${JSON_LIST}`, READ, LIST],
  'two fences': [`${fence(JSON_READ)}\n\n${fence(JSON_LIST, '')}`, READ, LIST],
  'the same call twice': [`${JSON_READ}\n${JSON_READ}`, READ],
  'arguments before the name': [`{"arguments":${ARGS},"name":"read_file"}`, READ],
  'arguments as a string': [JSON.stringify({ name: 'read_file', arguments: ARGS }), READ],
  'flat arguments': ['{"name":"read_file","path":"a.txt"}', READ],
  "OpenAI's envelope": [`{"type":"function","function":${JSON_READ}}`, READ],
  "another agent's names": ['{"tool":"Read","args":{"filePath":"a.txt"}}', READ],
  'tagged JSON': [`<tool_call>\n${JSON_READ}\n</tool_call>`, READ],
  'a tagged list': [`<tool_call>[${JSON_READ}, ${JSON_LIST}]</tool_call>`, READ, LIST],
  'a tag with no closer': [`<tool_call>${JSON_READ}`, READ],
  'a fence inside the tag': [`<tool_call>\n${fence(JSON_READ)}\n</tool_call>`, READ],
  'the tag of the tool list': [`<tools>\n${JSON_READ}\n</tools>`, READ],
  'a brace too few': [`<tool_call>${JSON_READ.slice(0, -1)}\n</tool_call>`, READ],
  'a brace too many': [`<tool_call>${JSON_READ}}</tool_call>`, READ],
  'sloppy JSON': [
    "<tool_call>{name: 'write_file', arguments: {path: 'a.txt', content: 'a\n\\d',}}</tool_call>",
    write('a\n\\d'),
  ],
  'a call inside the content': [
    `<tool_call>${JSON.stringify(write(`<tool_call>${JSON_LIST}</tool_call>`))}</tool_call>`,
    write(`<tool_call>${JSON_LIST}</tool_call>`),
  ],
  'an unknown tool in tags': ['<tool_call>{"name":"fly","arguments":{}}</tool_call>', { name: 'fly', arguments: {} }],
  'Qwen XML': [`<tool_call>\n${XML_READ}\n</tool_call>`, READ],
  'Qwen XML with no opener': [`${XML_READ}\n</tool_call>`, READ],
  'Qwen XML, one newline trimmed': [xmlWrite('\n  x\n'), write('\n  x\n')],
  'Qwen XML, JSON content left as text': [xmlWrite('{"port":1}'), write('{"port":1}')],
  'Qwen XML, markup in the content': [xmlWrite('```\n</parameter> & <b>'), write('```\n</parameter> & <b>')],
  Harmony: [`<|channel|>commentary to=functions.read_file <|constrain|>json<|message|>${ARGS}<|call|>`, READ],
  'Harmony, recipient first': [
    `<|start|>assistant to=functions.read_file<|channel|>commentary json<|message|>${ARGS}`,
    READ,
  ],
  'Harmony with no tokens': [`commentary to=functions.read_file json${ARGS}`, READ],
  Gemma: [
    '<|tool_call>call:write_file{path:<|"|>a.js<|"|>,content:<|"|>f({k: "v", n: 1})\\n<|"|>,@id:1}<tool_call|>',
    write('f({k: "v", n: 1})\\n', 'a.js'),
  ],
  Mistral: [`[TOOL_CALLS]read_file[ARGS]${ARGS}[TOOL_CALLS]bash[ARGS]{"command":"ls"}`, READ, LIST],
  'Mistral with no [ARGS]': [`[TOOL_CALLS]read_file${ARGS}`, READ],
  "Mistral's older list": [`[TOOL_CALLS] [${JSON_READ}]`, READ],
  Llama: [`{"name":"read_file","parameters":${ARGS}}`, READ],
  "Llama's function element": [`<function=read_file>${ARGS}</function>`, READ],
  'a Python list': [
    '[read_file(path="a.txt", offset=2), bash(command=\'ls\')]',
    { name: 'read_file', arguments: { path: 'a.txt', offset: 2 } },
    LIST,
  ],
  'a Python call': ['write_file(path="a.txt", content="""say "hi"\n""")', write('say "hi"\n')],
  'a name and JSON': [`read_file${ARGS}`, READ],
  GLM: ['<tool_call>read_file\n<arg_key>path</arg_key>\n<arg_value>a.txt</arg_value>\n</tool_call>', READ],
  'GLM with a glued key': ['<tool_call>read_filepath</arg_key><arg_value>a.txt</arg_value></tool_call>', READ],
  Kimi: [
    `<|tool_calls_section_begin|><|tool_call_begin|>functions.read_file:0<|tool_call_argument_begin|>${ARGS}<|tool_call_end|><|tool_calls_section_end|>`,
    READ,
  ],
  LFM2: ['<|tool_call_start|>[read_file(path="a.txt"), bash(command="ls")]<|tool_call_end|>', READ, LIST],
  MiniCPM: [
    '<function name="write_file"><param name="path">a.txt</param><param name="content"><![CDATA[a < b]]></param></function>',
    write('a < b'),
  ],
  DSML: [dsml('｜DSML｜'), READ],
  'DSML in its wrapper': [`<｜DSML｜tool_calls>\n${dsml('｜DSML｜')}\n</｜DSML｜tool_calls>`, READ],
  'DSML with doubled bars': [dsml('｜｜DSML｜｜'), READ],
};

/** Text that holds no call, and means none. */
export const PROSE = {
  'a fenced example': `Here is one:\n\n${fence(JSON_LIST)}\n\nThe server parses it.`,
  'a tagged example in a fence': `Qwen writes:\n${fence(`<tool_call>${JSON_LIST}</tool_call>`, 'xml')}\nThat is all.`,
  'a code span': `Send \`<tool_call>${JSON_LIST}</tool_call>\`\n`,
  'a block quote': `The file says:\n> <tool_call>${JSON_LIST}</tool_call>\n`,
  'a call within a sentence': `It sent ${JSON_LIST} twice.`,
  'a call in source code': fence(`const call =\n${JSON_LIST}`, 'js'),
  'a fence within a fence': `\`\`\`\`md\n${fence(JSON_LIST)}\n\`\`\`\`\n`,
  'a package.json': `${fence('{"name": "shop", "version": "1.0.0"}')}\n`,
  'talk of the tags': 'The <tool_call> tag and the [TOOL_CALLS] token start a call.',
  'brackets of all kinds': 'If a < b, see [the docs](x.md), {braces} and <b>bold</b> [1].',
};
