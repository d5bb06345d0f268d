const ALIGNMENT = 32;
const TYPE = { uint32: 4, int32: 5, float32: 6, boolean: 7, string: 8, array: 9 };

const bytesOf = (view) => Buffer.from(view.buffer);
const word = (n) => bytesOf(Uint32Array.of(n));
const long = (n) => bytesOf(BigUint64Array.of(BigInt(n)));
const text = (value) => Buffer.concat([long(Buffer.byteLength(value)), Buffer.from(value)]);
const aligned = (bytes) => Buffer.concat([bytes], Math.ceil(bytes.length / ALIGNMENT) * ALIGNMENT);

/** A value's GGUF type and bytes. Plain numbers are unsigned; `{ float }` and `Int32Array` name the other types. */
function encode(value) {
  if (typeof value === 'string') return [TYPE.string, text(value)];
  if (typeof value === 'boolean') return [TYPE.boolean, Buffer.of(Number(value))];
  if (typeof value === 'number') return [TYPE.uint32, word(value)];
  if ('float' in value) return [TYPE.float32, bytesOf(Float32Array.of(value.float))];
  const items = [...value].map(encode);
  const itemType = value instanceof Int32Array ? TYPE.int32 : items[0][0];
  return [TYPE.array, Buffer.concat([word(itemType), long(items.length), ...items.map(([, bytes]) => bytes)])];
}

/** A version 3 GGUF file. A tensor is `{ shape, values? }` in 32-bit floats, all zero where it has no values. */
export function ggufFile(metadata, tensors = {}) {
  const entries = Object.entries(metadata).filter(([, value]) => value !== undefined);
  const header = [Buffer.from('GGUF'), word(3), long(Object.keys(tensors).length), long(entries.length)];
  for (const [key, value] of entries) {
    const [type, bytes] = encode(value);
    header.push(text(key), word(type), bytes);
  }
  const data = [];
  let offset = 0;
  for (const [name, { shape, values = [] }] of Object.entries(tensors)) {
    const floats = new Float32Array(shape.reduce((size, side) => size * side));
    floats.set(values);
    header.push(text(name), word(shape.length), ...shape.map(long), word(0), long(offset));
    data.push(aligned(bytesOf(floats)));
    offset += data.at(-1).length;
  }
  return Buffer.concat([aligned(Buffer.concat(header)), ...data]);
}
