import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { gguf } from '@huggingface/gguf';
import { expect, test } from 'vitest';
import { missedPretokenizer, uploadWithPretokenizer } from '../../../../src/engines/ollama/setup/pretokenizer.js';
import { tempFolder } from '../../../support/folders.js';
import { tinyModel } from '../../../support/tiny-model.js';

const sequence = (...types) => ({ type: 'Sequence', pretokenizers: types.map((type) => ({ type })) });

test.each([
  [sequence('Digits', 'ByteLevel'), 'smollm'],
  [{ type: 'ByteLevel', use_regex: true }, 'gpt-2'],
  [{ type: 'ByteLevel', use_regex: false }, undefined],
  [sequence('Split', 'ByteLevel'), undefined],
  [null, undefined],
])('%j is %s', (pre_tokenizer, name) => {
  const folder = tempFolder({ 'tokenizer.json': JSON.stringify({ pre_tokenizer }) });
  expect(missedPretokenizer(join(folder, 'tokenizer.json'))).toBe(name);
});

async function repair(bytes, name) {
  const folder = tempFolder({ 'in.gguf': bytes });
  let uploaded;
  const upload = async (_, chunks) => {
    uploaded = await buffer(chunks);
  };
  await uploadWithPretokenizer({ upload }, join(folder, 'in.gguf'), name);
  return uploaded;
}

async function parts(bytes) {
  const path = join(tempFolder(), 'model.gguf');
  writeFileSync(path, bytes);
  const { metadata, tensorDataOffset } = await gguf(path, { allowLocalFile: true });
  return { metadata, tensors: bytes.subarray(Number(tensorDataOffset)).toString('base64') };
}

test.each(['smollm', 'x'.repeat(50)])('naming it %s changes nothing else in the file', async (name) => {
  const original = tinyModel({ reply: 'Hello.', pretokenizer: 'default' });
  const { metadata, tensors } = await parts(original);
  expect(await parts(await repair(original, name))).toEqual({
    metadata: { ...metadata, 'tokenizer.ggml.pre': name },
    tensors,
  });
});

test('a file that names one is left alone', async () => {
  expect(await repair(tinyModel({ reply: 'Hello.' }), 'smollm')).toBeUndefined();
});
