import { isOwnName } from '../../catalog/catalog.js';
import type { Image } from '../../core/conversation.js';
import { messageOf, UserError } from '../../core/errors.js';
import type { ServerAddress } from '../../core/hosts.js';
import type { Connection, Model } from '../../core/model.js';
import type { ShownModel } from '../../core/ollama.js';
import { count } from '../../core/text.js';
import { checkPicture, readPicture } from '../../tools/pictures.js';
import { viewImageTool } from '../../tools/view-image.js';
import { Jail, type Place } from '../../workspace/jail.js';
import type { Feature, FeatureContext } from './feature.js';

const IMAGE_NAME = /\.(png|jpe?g|gif|webp)$/i;
const MAX_AT_ONCE = 4;
const DESCRIPTION_TOKENS = 800;
const DESCRIBE =
  'Describe this image for a programmer who cannot see it. Copy all text, code and error messages exactly. ' +
  'Then give the layout, the colours, and anything that looks broken.';

interface ImagesContext extends Pick<FeatureContext, 'config' | 'emit' | 'model'> {
  connect(name: string, signal: AbortSignal): Promise<Connection>;
}

export function openImages(context: ImagesContext): Feature & Pick<FeatureContext, 'presentImages'> {
  const { config, emit, model } = context;
  const jail = new Jail(config.project, config.settings.add_dirs);
  // Anthropic takes 5 MiB of base64.
  const maxMib = config.settings.provider === 'anthropic' ? 3.75 : 10;
  const originals = new Map<string, Promise<string | undefined>>();

  /** The model that describes pictures to the one in use. The answer is kept, so that the tools stay the same. */
  async function describer(): Promise<string | undefined> {
    const { name } = model();
    const { vision_model, provider } = config.settings;
    if (vision_model || provider !== 'ollama' || !isOwnName(name)) return vision_model;
    if (!originals.has(name))
      originals.set(
        name,
        seeingOriginal(config.ollama, name).catch(() => undefined),
      );
    return originals.get(name);
  }

  async function asText(pictures: Image[], signal: AbortSignal): Promise<string> {
    try {
      const name = await describer();
      if (!name) throw new UserError(`${model().name} cannot see. Set vision_model to a model that can.`);
      emit({ type: 'notice', level: 'info', text: `Asking ${name} to describe ${count(pictures.length, 'image')}.` });
      return await describeAll(await context.connect(name, signal), pictures, signal);
    } catch (error) {
      signal.throwIfAborted();
      emit({ type: 'notice', level: 'warning', text: `An image was left out: ${messageOf(error)}` });
      return `[An image was left out: ${messageOf(error)} Do not guess what it shows.]`;
    }
  }

  async function presentImages(images: Image[], signal: AbortSignal): Promise<{ text: string; images?: Image[] }> {
    const checked = images.slice(0, MAX_AT_ONCE).map(({ base64 }) => checkPicture(base64, maxMib));
    const pictures = checked.filter((one) => typeof one !== 'string');
    const notes = checked.flatMap((one) => (typeof one === 'string' ? `[An image was left out: it ${one}.]` : []));
    if (images.length > MAX_AT_ONCE)
      notes.push(`[Only the first ${MAX_AT_ONCE} of ${images.length} images were kept.]`);
    if (pictures.length === 0) return { text: notes.join('\n') };
    if (model().can.vision) return { text: notes.join('\n'), images: pictures };
    return { text: [await asText(pictures, signal), ...notes].join('\n') };
  }

  const viewImage = viewImageTool(jail, maxMib, presentImages);
  return {
    presentImages,
    tools: async () => (model().can.vision || (await describer()) ? [viewImage] : []),
    async attach(name, signal) {
      if (!IMAGE_NAME.test(name)) return undefined;
      const picture = await readPicture(placeOf(jail, name), maxMib);
      return picture && { name, ...(await presentImages([picture], signal)) };
    },
  };
}

function placeOf(jail: Jail, name: string): Place {
  try {
    return jail.resolve(name);
  } catch {
    throw new UserError(`${name} is outside the project. Copy it in, or start lcode with --add-dir.`);
  }
}

/** The model from which `lcode setup` made a text-only variant, if it is still installed and can see. */
async function seeingOriginal(server: ServerAddress, variant: string): Promise<string | undefined> {
  const { originalBehind } = await import('../models/original-behind.js');
  const { ollamaApi } = await import('../../providers/ollama/api.js');
  const api = ollamaApi(server);
  const original = await originalBehind(api, variant);
  const shown = original ? await api.post<ShownModel>('/api/show', { model: original }) : undefined;
  return shown?.capabilities?.includes('vision') ? original : undefined;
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
