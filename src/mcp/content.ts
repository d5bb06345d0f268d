import type { ContentBlock } from '@modelcontextprotocol/client';
import type { Image } from '../core/conversation.js';
import { stripControls } from '../core/text.js';

export interface Content {
  text: string;
  images: Image[];
}

/** The text and the pictures in what a server sent. Anything else is named, so that the model knows it was there. */
export function readBlocks(blocks: ContentBlock[]): Content {
  const parts = blocks.map(readBlock);
  return {
    text: stripControls(parts.filter((part) => typeof part === 'string').join('\n')),
    images: parts.filter((part) => typeof part !== 'string'),
  };
}

function readBlock(block: ContentBlock): string | Image {
  switch (block.type) {
    case 'text':
      return block.text;
    case 'image':
      return { mediaType: block.mimeType, base64: block.data };
    case 'audio':
      return '[Audio, left out.]';
    case 'resource_link':
      return `[Resource ${block.name}: ${block.uri}]`;
    case 'resource': {
      const { resource } = block;
      if ('text' in resource) return resource.text;
      const { mimeType = 'binary data', blob, uri } = resource;
      if (mimeType.startsWith('image/')) return { mediaType: mimeType, base64: blob };
      return mimeType.startsWith('text/') ? Buffer.from(blob, 'base64').toString() : `[${uri}: ${mimeType}, left out.]`;
    }
  }
}
