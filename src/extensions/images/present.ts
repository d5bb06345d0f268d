import type { Image } from '../../core/conversation.js';
import { messageOf, UserError } from '../../core/errors.js';
import { info, warning } from '../../core/events.js';
import type { Connection, Model } from '../../core/model.js';
import { count } from '../../core/text.js';
import type { ExtensionContext } from '../../session/context.js';
import { readBytes } from '../../workspace/files.js';
import type { Place } from '../../workspace/jail.js';

const MAX_AT_ONCE = 4;
const DESCRIPTION_TOKENS = 800;
const DESCRIBE =
  'Describe this image for a programmer who cannot see it. Copy all text, code and error messages exactly. ' +
  'Then give the layout, the colours, and anything that looks broken.';

export type PresentImages = (images: Image[], signal: AbortSignal) => Promise<{ text: string; images?: Image[] }>;

/** The model that describes pictures to the one in use. */
export async function describerOf({ config, model }: ExtensionContext): Promise<string | undefined> {
  return config.settings.vision_model ?? model().withVision?.();
}

/** Makes pictures fit for the model in use: as they are if it sees, else as text. */
export function imagePresenter(context: ExtensionContext): PresentImages {
  const { emit, model } = context;

  async function asText(pictures: Image[], signal: AbortSignal): Promise<string> {
    try {
      const name = await describerOf(context);
      if (!name) throw new UserError(`${model().name} cannot see. Set vision_model to a model that can.`);
      emit(info(`Asking ${name} to describe ${count(pictures.length, 'image')}.`));
      return await describeAll(await context.connect(name, signal), pictures, signal);
    } catch (error) {
      signal.throwIfAborted();
      emit(warning(`An image was left out: ${messageOf(error)}`));
      return `[An image was left out: ${messageOf(error)} Do not guess what it shows.]`;
    }
  }

  return async (images, signal) => {
    const checked = images.slice(0, MAX_AT_ONCE).map(({ base64 }) => checkPicture(base64, model()));
    const pictures = checked.filter((one) => typeof one !== 'string');
    const notes = checked.flatMap((one) => (typeof one === 'string' ? `[An image was left out: it ${one}.]` : []));
    if (images.length > MAX_AT_ONCE)
      notes.push(`[Only the first ${MAX_AT_ONCE} of ${images.length} images were kept.]`);
    if (pictures.length === 0) return { text: notes.join('\n') };
    if (model().can.vision) return { text: notes.join('\n'), images: pictures };
    return { text: [await asText(pictures, signal), ...notes].join('\n') };
  };
}

async function describeAll(connection: Connection, pictures: Image[], signal: AbortSignal): Promise<string> {
  const { model } = connection;
  try {
    if (!model.can.vision) throw new UserError(`${model.name} cannot see. Set vision_model to a model that can.`);
    const descriptions = [];
    for (const picture of pictures) descriptions.push(await describe(model, picture, signal));
    return descriptions.map((text) => `[An image, as ${model.name} describes it]\n${text}`).join('\n');
  } finally {
    await connection.close();
  }
}

async function describe(model: Model, picture: Image, signal: AbortSignal): Promise<string> {
  const messages = [{ role: 'user' as const, content: DESCRIBE, images: [picture] }];
  const request = { system: 'You describe images.', messages, tools: [], think: false, maxTokens: DESCRIPTION_TOKENS };
  let text = '';
  for await (const chunk of model.chat(request, signal)) {
    if (chunk.type === 'text') text += chunk.text;
    if (chunk.type === 'end' && chunk.reason === 'length' && text.trim()) text += '\n[The description was cut off.]';
  }
  if (!text.trim()) throw new UserError(`${model.name} gave no description.`);
  return text.trim();
}

/** The first bytes of the two formats that every server decodes, in base64. */
const SIGNATURES = { 'image/png': 'iVBORw0KGg', 'image/jpeg': '/9j/' };

/**
 * A picture under the type that its bytes show, or why it cannot be sent.
 * One that a server rejects would stay in the conversation, and fail every later request.
 */
function checkPicture(base64: string, { can: { maxImageMib: maxMib = 10 } }: Model): Image | string {
  const [mediaType] = Object.entries(SIGNATURES).find(([, start]) => base64.startsWith(start)) ?? [];
  if (!mediaType) return 'is not a PNG or JPEG image. Convert it to one';
  const isTooLarge = Buffer.byteLength(base64, 'base64') > maxMib * 2 ** 20;
  return isTooLarge ? `is larger than ${maxMib} MiB. Scale it down` : { mediaType, base64 };
}

/** Gives nothing where there is no such file. */
export async function readPicture(place: Place, model: Model): Promise<Image | undefined> {
  const bytes = await readBytes(place);
  const picture = bytes && checkPicture(bytes.toString('base64'), model);
  if (typeof picture === 'string') throw new UserError(`${place.path} ${picture}.`);
  return picture;
}
