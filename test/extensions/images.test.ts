import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { images as openImages } from '../../src/extensions/images/index.js';
import { imagePresenter } from '../../src/extensions/images/present.js';
import { extensionContext } from '../support/extension-context.js';
import { tempFolder } from '../support/folders.js';
import { runTool } from '../support/run-tool.js';

const PNG = Buffer.from('\x89PNG\r\n\x1a\npixels', 'latin1');
const PICTURE = { mediaType: 'image/png', base64: PNG.toString('base64') };
const { signal } = new AbortController();

function setUp({ withVision, sees = false, otherSees = true, files, ...options } = {}) {
  const [requests, close] = [[], vi.fn(async () => {})];
  const context = extensionContext({
    files: { 'shot.png': PNG, ...files },
    model: () => ({ name: 'main', withVision, can: { vision: sees } }),
    async connect(other) {
      async function* chat(request) {
        requests.push(request);
        yield { type: 'text', text: 'A red button.' };
      }
      return { model: { name: other, can: { vision: otherSees }, chat }, close };
    },
    ...options,
  });
  const images = openImages(context);
  return {
    context,
    images,
    requests,
    close,
    notices: context.notices,
    attach: (mention) => images.attach(mention, { signal }),
  };
}

test('a model that sees gets the picture', async () => {
  const { images, attach, requests } = setUp({ sees: true, flags: { vision_model: 'eyes' } });
  expect(await attach('shot.png')).toEqual({ name: 'shot.png', text: '', images: [PICTURE] });
  const [viewImage] = await images.tools(signal);
  expect(await runTool(viewImage, { path: 'shot.png' })).toMatchObject({ effect: { kind: 'read' }, images: [PICTURE] });
  await expect(runTool(viewImage, { path: 'none.png' })).rejects.toThrow('none.png does not exist.');
  expect(requests).toEqual([]);
});

test("a model that does not see gets vision_model's description", async () => {
  const { images, attach, requests, close } = setUp({ flags: { vision_model: 'eyes' } });
  expect(await attach('shot.png')).toEqual({
    name: 'shot.png',
    text: '[An image, as eyes describes it]\nA red button.',
  });
  expect(requests).toMatchObject([{ messages: [{ images: [PICTURE] }], tools: [] }]);
  expect(close).toHaveBeenCalledOnce();
  expect(await images.tools(signal)).toHaveLength(1);
});

test('a text-only variant gets the description of its original', async () => {
  const { images, attach } = setUp({ withVision: async () => 'eyes' });
  expect((await attach('shot.png')).text).toContain('as eyes describes it');
  expect(await images.tools(signal)).toHaveLength(1);
});

test.each([
  ['there is no other model', {}, 'main cannot see'],
  ['vision_model cannot see either', { flags: { vision_model: 'blind' }, otherSees: false }, 'blind cannot see'],
])('when %s, no picture is sent and both the user and the model are told', async (_, options, reason) => {
  const { attach, requests, notices } = setUp(options);
  expect(await attach('shot.png')).toEqual({ name: 'shot.png', text: expect.stringContaining(reason) });
  expect(notices.at(-1)).toContain(`${reason}. Set vision_model`);
  expect(requests).toEqual([]);
});

test('view_image is not offered when no model sees', async () => {
  expect(await setUp().images.tools(signal)).toEqual([]);
});

test('goes by the bytes of a file and not by its name', async () => {
  const large = Buffer.concat([PNG, Buffer.alloc(10 * 1024 * 1024)]);
  const { attach } = setUp({
    sees: true,
    files: { 'A.JPG': PNG, 'text.png': 'text', 'empty.png': '', 'large.png': large },
  });
  expect((await attach('A.JPG')).images).toEqual([PICTURE]);
  await expect(attach('text.png')).rejects.toThrow('text.png is not a PNG or JPEG image');
  await expect(attach('empty.png')).rejects.toThrow('empty.png is not a PNG or JPEG image');
  await expect(attach('large.png')).rejects.toThrow('larger than 10 MiB');
  expect([await attach('none.png'), await attach('notes.txt')]).toEqual([undefined, undefined]);
});

test('reads outside the project only in a folder that was added', async () => {
  const outside = tempFolder({ 'shot.png': PNG });
  const path = join(outside, 'shot.png');
  const { images, attach } = setUp({ sees: true });
  await expect(attach(path)).rejects.toThrow('--add-dir');
  await expect((await images.tools(signal))[0].prepare({ path })).rejects.toThrow('outside the project');
  expect((await setUp({ sees: true, flags: { add_dirs: [outside] } }).attach(path)).images).toEqual([PICTURE]);
});

test("keeps a server's unusable and surplus pictures out of the conversation", async () => {
  const svg = { mediaType: 'image/svg+xml', base64: btoa('<svg/>') };
  const { text, images } = await imagePresenter(setUp({ sees: true }).context)(
    [svg, ...Array(5).fill(PICTURE)],
    signal,
  );
  expect(images).toHaveLength(3);
  expect(text).toMatch(/not a PNG or JPEG[\s\S]*first 4 of 6/);
});
