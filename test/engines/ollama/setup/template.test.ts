import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { readCatalog } from '../../../../src/catalog/catalog.js';
import { OLLAMA, realOllama } from '../../../support/real-ollama.js';
import { createWorld } from '../../../support/world.js';

const TOOL = {
  name: 'read_file',
  description: 'Read a <file>.',
  parameters: { type: 'object', required: ['path'], properties: { path: { type: 'string' } } },
};
const FORMATS = Object.entries(readCatalog().formats).filter(([, { template }]) => template);

describe.skipIf(!OLLAMA)('on the real Ollama', { timeout: 120_000 }, () => {
  let server;
  beforeAll(async () => {
    server = await realOllama();
  });
  afterAll(() => server?.stop());

  async function rendered(model) {
    const messages = [
      { role: 'user', content: 'Read a.txt.' },
      {
        role: 'assistant',
        content: '',
        tool_calls: [{ function: { name: 'read_file', arguments: { path: 'a.txt' } } }],
      },
      { role: 'tool', content: 'Hello' },
    ];
    const tools = [{ type: 'function', function: TOOL }];
    const { _debug_info } = await server.post('/api/chat', { model, messages, tools, _debug_render_only: true });
    const prompt = _debug_info.rendered_template;
    return { tool: /<tools>\n(.*)\n<\/tools>/.exec(prompt)[1], call: /\{"name": "read_file".*\}/.exec(prompt)[0] };
  }

  test.each(FORMATS)('the template %s shows tools and past calls as JSON', async (name, format) => {
    await server.create(name, format);
    const { tool, call } = await rendered(name);
    expect([JSON.parse(tool), JSON.parse(call)]).toEqual([TOOL, { name: 'read_file', arguments: { path: 'a.txt' } }]);
  });

  test("a session corrects a model that the first release imported, and leaves the user's own alone", async () => {
    const [, format] = FORMATS[0];
    const template = format.template.replace('json .Function', '.Function');
    const w = await createWorld();
    Object.assign(w.env, { OLLAMA_HOST: server.url, LCODE_CONTEXT: '8k' });
    for (const name of ['lcode-old', 'mine']) {
      await server.create(name, { ...format, template, reply: 'Hi.' });
      await w.lcode(['-p', 'Hello', '--model', name, '--max-steps', '1']);
    }
    expect(JSON.parse((await rendered('lcode-old')).tool)).toEqual(TOOL);
    expect((await rendered('mine')).tool).toContain('<nil>');
    expect((await server.post('/api/show', { model: 'lcode-old' })).parameters).toContain('<|im_end|>');
  });
});
