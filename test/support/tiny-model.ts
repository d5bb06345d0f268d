import { ggufFile } from './gguf-file.js';

const WIDTH = 64;
const STEP_BITS = 12;
const CONTROL_TOKENS = ['<|endoftext|>', '<|im_start|>', '<|im_end|>'];
const SSM = { conv_kernel: 4, state_size: 32, group_count: 2, time_step_rank: 4, inner_size: 128 };

/**
 * A GGUF model of about 1 MB that real servers load, and that answers every prompt with `reply`.
 *
 * It counts. A token's embedding spells a step number in bits: 0 for the tokens of a prompt, n for the nth piece of
 * the reply. The layers are all zeros and so change nothing, and the output row of each piece is the number of the step
 * before it. The cache and the window are those of a real model of this shape. A prompt costs a token a byte.
 *
 * `architecture` is llama, qwen3, gemma3, gptoss or qwen35. An `endless` model starts again in place of stopping.
 */
export function tinyModel({
  reply = 'Hello.',
  endless = false,
  architecture = 'qwen3',
  layers = { gemma3: 6, qwen35: 4 }[architecture] ?? 2,
  kvHeads = 2,
  headSize = 32,
  maxContext = 32768,
  slidingWindow = 128,
  chatTemplate = undefined,
  pretokenizer = 'qwen2',
} = {}) {
  const shape = { architecture, layers, heads: 2 * kvHeads, kvHeads, headSize, maxContext, slidingWindow };
  // A tokenizer needs at least one merge, here of two bytes that no prompt holds.
  const plain = [...BYTE_NAMES, BYTE_NAMES[1] + BYTE_NAMES[2]];
  const pieces = splitUniquely(reply, [...plain, ...CONTROL_TOKENS]);
  const tokens = [...plain, ...CONTROL_TOKENS, ...pieces];
  const first = tokens.length - pieces.length;
  const end = first - 1;

  const embedding = tokens.flatMap((_, id) => spell(Math.max(0, id - end), 1));
  const output = tokens.map((_, id) => (id >= first ? spell(id - first, 20) : spell(0, 0)));
  if (!endless) output[end] = spell(pieces.length, 20);
  else embedding.splice(-WIDTH, WIDTH, ...spell(0, 1));

  return ggufFile(
    {
      'general.architecture': architecture,
      'general.file_type': 0,
      ...prefixed(architecture, hyperparameters(shape)),
      ...prefixed('tokenizer.ggml', {
        model: 'gpt2',
        pre: pretokenizer,
        tokens,
        token_type: Int32Array.from(tokens, (token) => (CONTROL_TOKENS.includes(token) ? 3 : 1)),
        merges: [`${BYTE_NAMES[1]} ${BYTE_NAMES[2]}`],
        bos_token_id: plain.length,
        eos_token_id: end,
        add_bos_token: false,
      }),
      'tokenizer.chat_template': chatTemplate,
    },
    {
      'token_embd.weight': { shape: [WIDTH, tokens.length], values: embedding },
      'output_norm.weight': { shape: [WIDTH], values: Array(WIDTH).fill(1) },
      'output.weight': { shape: [WIDTH, tokens.length], values: output.flat() },
      ...Object.fromEntries(
        Array.from({ length: layers }, (_, index) =>
          Object.entries(layerShapes(shape, index)).map(([name, sides]) => [`blk.${index}.${name}`, { shape: sides }]),
        ).flat(),
      ),
    },
  );
}

const prefixed = (prefix, keys) => Object.fromEntries(Object.entries(keys).map(([key, v]) => [`${prefix}.${key}`, v]));

const spell = (step, size) =>
  Array.from({ length: WIDTH }, (_, bit) => (bit >= STEP_BITS ? 0 : (step >> bit) & 1 ? size : -size));

/** GPT-2's printable name for each byte: itself where it prints, else the next free character from U+0100. */
const BYTE_NAMES = (() => {
  const bytes = Array.from({ length: 256 }, (_, byte) => String.fromCharCode(byte));
  const unprintable = bytes.filter((byte) => /[^!-~¡-¬®-ÿ]/.test(byte));
  return bytes.map((byte) =>
    unprintable.includes(byte) ? String.fromCharCode(256 + unprintable.indexOf(byte)) : byte,
  );
})();

/** Cuts a text into pieces of five bytes or more, no two alike, since a vocabulary holds each text once. */
function splitUniquely(reply, vocabulary) {
  const pieces = [];
  const isNew = (piece) => !pieces.includes(piece) && !vocabulary.includes(piece);
  let piece = '';
  for (const byte of Buffer.from(reply)) {
    piece += BYTE_NAMES[byte];
    if (piece.length >= 5 && isNew(piece)) {
      pieces.push(piece);
      piece = '';
    }
  }
  while (piece && pieces.length > 0 && (piece.length < 5 || !isNew(piece))) piece = pieces.pop() + piece;
  if (piece) pieces.push(piece);
  if (vocabulary.includes(piece) || pieces.length >= 2 ** STEP_BITS) throw new Error('A reply takes 2 to 20,000 bytes');
  return pieces;
}

function hyperparameters({ architecture, layers, heads, kvHeads, headSize, maxContext, slidingWindow }) {
  const particular = {
    gemma3: { 'attention.sliding_window': slidingWindow },
    gptoss: { 'attention.sliding_window': slidingWindow, expert_count: 2, expert_used_count: 1 },
    qwen35: {
      ...prefixed('ssm', SSM),
      full_attention_interval: 4,
      'rope.dimension_sections': Int32Array.of(headSize / 4, headSize / 8, headSize / 8, 0),
    },
  };
  return {
    block_count: layers,
    context_length: maxContext,
    embedding_length: WIDTH,
    feed_forward_length: WIDTH,
    'rope.dimension_count': headSize,
    'rope.freq_base': { float: 10_000 },
    ...prefixed('attention', {
      head_count: heads,
      head_count_kv: kvHeads,
      key_length: headSize,
      value_length: headSize,
      layer_norm_rms_epsilon: { float: 1e-6 },
    }),
    ...particular[architecture],
  };
}

/** The tensors that each architecture's loader insists on. */
function layerShapes({ architecture, heads, kvHeads, headSize }, index) {
  const weights = (names, ...sides) => Object.fromEntries(names.split(' ').map((name) => [`${name}.weight`, sides]));
  const queries = heads * headSize;
  const attention = {
    ...weights('attn_q', WIDTH, queries),
    ...weights('attn_k attn_v', WIDTH, kvHeads * headSize),
    ...weights('attn_output', queries, WIDTH),
  };
  const normed = { ...attention, ...weights('attn_q_norm attn_k_norm', headSize) };
  const gated = { ...normed, ...weights('attn_q', WIDTH, 2 * queries) };
  const channels = SSM.inner_size + 2 * SSM.group_count * SSM.state_size;
  const recurrent = {
    ...weights('attn_qkv', WIDTH, channels),
    ...weights('attn_gate', WIDTH, SSM.inner_size),
    ...weights('ssm_conv1d', SSM.conv_kernel, channels),
    ...weights('ssm_alpha ssm_beta', WIDTH, SSM.time_step_rank),
    ...weights('ssm_norm', SSM.state_size),
    ...weights('ssm_out', SSM.inner_size, WIDTH),
    'ssm_dt.bias': [SSM.time_step_rank],
    ssm_a: [SSM.time_step_rank],
  };
  const dense = weights('ffn_gate ffn_up ffn_down', WIDTH, WIDTH);
  const experts = {
    ...weights('ffn_gate_inp', WIDTH, 2),
    ...weights('ffn_gate_exps ffn_up_exps ffn_down_exps', WIDTH, WIDTH, 2),
  };
  const norms = (names) => weights(`attn_norm ${names}`, WIDTH);
  return {
    llama: { ...attention, ...dense, ...norms('ffn_norm') },
    qwen3: { ...normed, ...dense, ...norms('ffn_norm') },
    gemma3: { ...normed, ...dense, ...norms('ffn_norm post_attention_norm post_ffw_norm') },
    gptoss: { ...attention, ...weights('attn_sinks', heads), ...experts, ...norms('ffn_norm') },
    qwen35: { ...(index % 4 === 3 ? gated : recurrent), ...dense, ...norms('post_attention_norm') },
  }[architecture];
}
