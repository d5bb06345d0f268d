import { Readable, Writable } from 'node:stream';
import * as acp from '@agentclientprotocol/sdk';
import { messageOf } from '../core/errors.js';
import { EditorSession } from './editor-session.js';

const { initialize, session: methods } = acp.methods.agent;
const INTERNAL_ERROR = -32603;

/** `lcode acp`: serves one editor on standard input and output, until that closes. */
export async function serve(): Promise<number> {
  const sessions = new Map<string, EditorSession>();
  let capabilities: acp.ClientCapabilities = {};

  function sessionOf({ sessionId }: { sessionId: string }): EditorSession {
    const session = sessions.get(sessionId);
    if (!session) throw acp.RequestError.resourceNotFound(sessionId);
    return session;
  }

  async function open(params: acp.NewSessionRequest, resume?: string): Promise<EditorSession> {
    await sessions.get(resume ?? '')?.close();
    const session = await EditorSession.open(connection.client, capabilities, params, resume).catch(explained);
    sessions.set(session.id, session);
    return session;
  }

  const connection: acp.AgentConnection = acp
    .agent({ name: 'lcode' })
    .onRequest(initialize, ({ params }) => {
      capabilities = params.clientCapabilities ?? {};
      return {
        protocolVersion: acp.PROTOCOL_VERSION,
        agentInfo: { name: 'lcode', version: LCODE_VERSION },
        agentCapabilities: {
          loadSession: true,
          promptCapabilities: { embeddedContext: true },
          mcpCapabilities: { http: true, sse: true },
        },
        authMethods: [],
      };
    })
    .onRequest(methods.new, async ({ params }) => {
      const session = await open(params);
      return { sessionId: session.id, modes: session.modes() };
    })
    .onRequest(methods.load, async ({ params }) => ({ modes: (await open(params, params.sessionId)).modes() }))
    .onRequest(methods.setMode, ({ params }) => sessionOf(params).setMode(params.modeId))
    .onRequest(methods.prompt, ({ params }) => sessionOf(params).prompt(params.prompt).catch(explained))
    .onNotification(methods.cancel, ({ params }) => sessions.get(params.sessionId)?.cancel())
    .connect(
      acp.ndJsonStream(Writable.toWeb(process.stdout), Readable.toWeb(process.stdin) as ReadableStream<Uint8Array>),
    );

  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => connection.close());
  await connection.closed;
  await Promise.all([...sessions.values()].map((session) => session.close()));
  return 0;
}

/** Editors show an error's message, and the SDK would put "Internal error" there. */
function explained(error: unknown): never {
  throw new acp.RequestError(INTERNAL_ERROR, messageOf(error));
}
