import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { pipeline } from 'node:stream/promises';
import { messageOf } from '../core/errors.js';
import { send } from '../net/send.js';
import { asksModel, type Cost, costOf, isWarmUp, type PinnedSampling, pinRequest } from './exchange.js';

export interface Server {
  /** What an agent would be given as its base URL. */
  url: string;
  /** Credentials. The meter adds them, so that no agent sees them. */
  headers?: Record<string, string>;
}

export interface MeterOptions {
  server: Server;
  model: string;
  sampling: PinnedSampling;
  /** A Unix socket to listen on, in place of a loopback port. */
  socket?: string;
  /** The agent asks for its nth reply. A `cutOff` in here refuses it. */
  onStep(step: number): void;
  /** The server cannot be reached, which is no fault of the agent. */
  onOutage(reason: string): void;
}

export interface Meter {
  /** Absent on a socket. */
  port?: number;
  /** Ends the open requests, and refuses all further ones. */
  cutOff(): void;
  /** Ends the requests that are still open, and gives what each step cost. */
  close(): Promise<MeteredStep[]>;
}

export interface MeteredStep extends Cost {
  request: string;
  status: number;
}

/** Besides these and the model's replies, an agent can only read: it cannot pull, create or delete a model. */
const HARMLESS_POSTS = /\/(api\/show|tokenize|count_tokens)$/;

/** A proxy in front of the model's server, which counts every agent's steps and tokens in the same way. */
export async function startMeter(options: MeterOptions): Promise<Meter> {
  const { server, model, sampling } = options;
  const open = new Set<ServerResponse>();
  let isCutOff = false;
  const steps: Promise<MeteredStep>[] = [];

  async function handle(request: IncomingMessage, response: ServerResponse): Promise<unknown> {
    const path = request.url?.split('?')[0] ?? '';
    const raw = await text(request);
    if (request.method !== 'POST' || !asksModel(path)) {
      const harmless = request.method === 'POST' ? HARMLESS_POSTS.test(path) : request.method === 'GET';
      return harmless ? forward(request, raw, response) : refuse(response, 403, 'not allowed in a benchmark');
    }
    const body = { ...pinRequest(path, JSON.parse(raw), sampling), model };
    const sent = JSON.stringify(body);
    if (!isWarmUp(body)) options.onStep(steps.length + 1);
    if (isCutOff) return refuse(response, 403, "the benchmark's limit is reached");
    if (isWarmUp(body)) return forward(request, sent, response);
    return steps.push(forward(request, sent, response).then((answer) => toStep(sent, answer)));
  }

  function forward(request: IncomingMessage, body: string, response: ServerResponse): Promise<ServerAnswer> {
    const { host, 'accept-encoding': _, 'transfer-encoding': __, ...headers } = request.headers;
    const answer = { status: 0, chunks: [] as Buffer[] };
    const upstream = new AbortController();
    const sent = { ...headers, ...server.headers, 'content-length': Buffer.byteLength(body) };
    send(server.url, { path: request.url, method: request.method, headers: sent, signal: upstream.signal }, body).then(
      (incoming) => {
        answer.status = incoming.statusCode ?? 502;
        incoming.on('data', (chunk) => answer.chunks.push(chunk));
        // If either side breaks off, so does the other; the agent sees what it would without the meter.
        pipeline(incoming, response.writeHead(answer.status, incoming.headers)).catch(() => {});
      },
      (error) => {
        if (!response.destroyed) options.onOutage(messageOf(error));
        response.destroy();
      },
    );
    open.add(response);
    return new Promise((resolve) => {
      response.on('close', () => {
        open.delete(response);
        upstream.abort();
        resolve(answer);
      });
    });
  }

  const proxy = createServer((request, response) => {
    handle(request, response).catch((error) => refuse(response, 400, messageOf(error)));
  });
  await once(proxy.listen(options.socket ? { path: options.socket } : { host: '127.0.0.1', port: 0 }), 'listening');
  return {
    port: (proxy.address() as Partial<AddressInfo>).port,
    cutOff() {
      isCutOff = true;
      for (const response of open) response.destroy();
    },
    async close() {
      proxy.close();
      proxy.closeAllConnections();
      return Promise.all(steps);
    },
  };
}

interface ServerAnswer {
  /** Zero if the agent left before the server answered. */
  status: number;
  chunks: Buffer[];
}

function toStep(request: string, { status, chunks }: ServerAnswer): MeteredStep {
  const refused = { inputTokens: 0, outputTokens: 0, writeMs: 0, estimated: false };
  return { request, status, ...(status >= 400 ? refused : costOf(request, Buffer.concat(chunks).toString())) };
}

function refuse(response: ServerResponse, status: number, error: string): void {
  response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify({ error }));
}
