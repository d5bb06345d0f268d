import type { Image } from '../core/conversation.js';
import { UserError } from '../core/errors.js';
import { readBytes } from '../workspace/files.js';
import type { Place } from '../workspace/jail.js';

/** The first bytes of the two formats that every server decodes, in base64. */
const SIGNATURES = { 'image/png': 'iVBORw0KGg', 'image/jpeg': '/9j/' };

/**
 * A picture under the type that its bytes show, or why it cannot be sent.
 * One that a server rejects would stay in the conversation, and fail every later request.
 */
export function checkPicture(base64: string, maxMib: number): Image | string {
  const [mediaType] = Object.entries(SIGNATURES).find(([, start]) => base64.startsWith(start)) ?? [];
  if (!mediaType) return 'is not a PNG or JPEG image. Convert it to one';
  const isTooLarge = Buffer.byteLength(base64, 'base64') > maxMib * 2 ** 20;
  return isTooLarge ? `is larger than ${maxMib} MiB. Scale it down` : { mediaType, base64 };
}

/** Gives nothing where there is no such file. */
export async function readPicture(place: Place, maxMib: number): Promise<Image | undefined> {
  const bytes = await readBytes(place);
  const picture = bytes && checkPicture(bytes.toString('base64'), maxMib);
  if (typeof picture === 'string') throw new UserError(`${place.path} ${picture}.`);
  return picture;
}
