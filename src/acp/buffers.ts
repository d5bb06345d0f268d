import { isUtf8 } from 'node:buffer';
import * as acp from '@agentclientprotocol/sdk';
import { untilAborted } from '../core/abort.js';
import type { Editor } from '../core/editor.js';
import { UserError } from '../core/errors.js';
import { readText, statOf } from '../workspace/files.js';

const { fs: methods } = acp.methods.client;
const ANSWER_TIMEOUT_MS = 3000;

/** Editors hold text with no byte-order mark, with line ends of their own, and some with none after the last line. */
const plain = (text: string): string =>
  text
    .replace(/^\uFEFF/, '')
    .replaceAll('\r\n', '\n')
    .replace(/\n$/, '');

/**
 * The protocol gives a buffer's text, but not whether the user has changed it. One that differs from the disk may just
 * not have been reloaded since lcode changed the file, and to save that would take the change back.
 */
export function editorBuffers(
  client: acp.AgentContext,
  { fs }: acp.ClientCapabilities,
  sessionId: () => string,
): Editor | undefined {
  if (!fs?.readTextFile) return undefined;
  const openedAt = Date.now();
  /** The text that the buffer and the disk last agreed on. */
  const agreed = new Map<string, string>();

  async function compare(path: string): Promise<{ text: string; isUsers: boolean } | undefined> {
    const bytes = await readText({ path, realPath: path }).catch(() => undefined);
    if (!bytes || !isUtf8(bytes)) return undefined;
    const asked = client.request(methods.readTextFile, { sessionId: sessionId(), path });
    const text = (await untilAborted(asked, AbortSignal.timeout(ANSWER_TIMEOUT_MS)).catch(() => undefined))?.content;
    const onDisk = plain(bytes.toString());
    if (text === undefined || plain(text) === onDisk) return void agreed.set(path, onDisk);
    if (plain(text) === agreed.get(path)) return undefined;
    return { text, isUsers: agreed.get(path) === onDisk || ((await statOf(path))?.mtimeMs ?? 0) < openedAt };
  }

  return {
    async unsaved(path) {
      const buffer = await compare(path);
      return buffer?.isUsers ? buffer.text : undefined;
    },
    async save(path) {
      const buffer = await compare(path);
      if (!buffer) return;
      if (!buffer.isUsers || !fs.writeTextFile)
        throw new UserError(`${path} has other text in the editor than on disk. Ask the user to save or reload it.`);
      await client.request(methods.writeTextFile, { sessionId: sessionId(), path, content: buffer.text });
      agreed.set(path, plain(buffer.text));
    },
  };
}
