import * as z from 'zod';
import { defineTool } from '../../core/define-tool.js';
import { attempt, UserError } from '../../core/errors.js';
import type { Extension } from '../../core/extension.js';
import type { ExtensionContext } from '../../session/context.js';
import { IMAGE_NAME } from '../../workspace/files.js';
import { describerOf, imagePresenter, readPicture } from './present.js';

/** The `view_image` tool, and `@shot.png`. */
export function images(context: ExtensionContext): Extension {
  const { workspace, model } = context;
  const present = imagePresenter(context);
  const viewImage = defineTool({
    name: 'view_image',
    description: 'Look at a PNG or JPEG.',
    arguments: z.object({ path: z.string() }),
    async prepare({ path }) {
      const place = workspace.jail.resolve(path);
      return {
        effect: { kind: 'read', realPath: place.realPath },
        async run({ signal }) {
          const picture = await readPicture(place, model());
          if (!picture) throw new UserError(`${place.path} does not exist.`);
          const { text, images } = await present([picture], signal);
          return { text: text || `This is ${place.path}.`, images, summary: images ? 'shown' : 'as text' };
        },
      };
    },
  });
  return {
    tools: async () => (model().can.vision || (await describerOf(context)) ? [viewImage] : []),
    async attach(name, { signal }) {
      if (!IMAGE_NAME.test(name)) return undefined;
      const place = attempt(() => workspace.jail.resolve(name));
      if (!place) throw new UserError(`${name} is outside the project. Copy it in, or start lcode with --add-dir.`);
      const picture = await readPicture(place, model());
      return picture && { name, ...(await present([picture], signal)) };
    },
  };
}
