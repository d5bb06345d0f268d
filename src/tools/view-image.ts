import * as z from 'zod';
import type { Image } from '../core/conversation.js';
import { defineTool } from '../core/define-tool.js';
import { UserError } from '../core/errors.js';
import type { Tool } from '../core/tool.js';
import type { Jail } from '../workspace/jail.js';
import { readPicture } from './pictures.js';

type Present = (images: Image[], signal: AbortSignal) => Promise<{ text: string; images?: Image[] }>;

export function viewImageTool(jail: Jail, maxMib: number, present: Present): Tool {
  return defineTool({
    name: 'view_image',
    description: 'Look at a PNG or JPEG.',
    arguments: z.object({ path: z.string() }),
    async prepare({ path }) {
      const place = jail.resolve(path);
      return {
        effect: { kind: 'read', realPath: place.realPath },
        async run({ signal }) {
          const picture = await readPicture(place, maxMib);
          if (!picture) throw new UserError(`${place.path} does not exist.`);
          const { text, images } = await present([picture], signal);
          return { text: text || `This is ${place.path}.`, images, summary: images ? 'shown' : 'as text' };
        },
      };
    },
  });
}
