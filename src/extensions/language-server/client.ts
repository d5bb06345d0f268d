import type { ChildProcessWithoutNullStreams } from 'node:child_process';
import { EventEmitter, once } from 'node:events';
import { extname } from 'node:path';
import { pathToFileURL } from 'node:url';
import spawn from 'cross-spawn';
import { createMessageConnection, type MessageConnection } from 'vscode-jsonrpc/node';
import { attempt } from '../../core/errors.js';
import { signalTree } from '../../workspace/process-tree.js';

const ERROR = 1;
const ANSWER_TIMEOUT_MS = 30_000;
const LANGUAGE_IDS: Record<string, string> = {
  '.tsx': 'typescriptreact',
  '.jsx': 'javascriptreact',
  ...Object.fromEntries(['.js', '.mjs', '.cjs'].map((extension) => [extension, 'javascript'])),
};

export interface Diagnostic {
  message: string;
  severity?: number;
  range: { start: { line: number } };
}

interface Published {
  uri: string;
  version?: number;
  diagnostics: Diagnostic[];
}

/** A language server, asked about one text at a time. */
export class LanguageClient {
  readonly #child: ChildProcessWithoutNullStreams;
  readonly #connection: MessageConnection;
  readonly #published = new EventEmitter();
  readonly #documents = new Map<string, { version: number; text: string; errors?: Diagnostic[] }>();
  readonly #ended = new AbortController();
  #queue: Promise<unknown>;
  #answersRequests = false;

  constructor(
    [program = '', ...args]: string[],
    private readonly language: string,
    options: { cwd: string; env: NodeJS.ProcessEnv },
  ) {
    this.#child = spawn(program, args, {
      ...options,
      detached: process.platform !== 'win32',
    }) as ChildProcessWithoutNullStreams;
    this.#child.stderr.resume();
    for (const event of ['error', 'exit']) this.#child.on(event, () => this.close());
    this.#child.stdin.on('error', () => {});
    this.#connection = createMessageConnection(this.#child.stdout, this.#child.stdin);
    this.#connection.onRequest((method, params) =>
      method === 'workspace/configuration' ? (params as { items: unknown[] }).items.map(() => null) : null,
    );
    this.#connection.onNotification('textDocument/publishDiagnostics', ({ uri, version, diagnostics }: Published) => {
      const document = this.#documents.get(decodeURIComponent(uri));
      if (document && (version ?? document.version) === document.version)
        this.#published.emit(decodeURIComponent(uri), diagnostics);
    });
    this.#connection.listen();
    this.#queue = this.#initialize(pathToFileURL(options.cwd).href).catch(() => this.close());
  }

  /** The errors that a file would have with this text. Nothing if the server does not say. */
  errorsIn(path: string, text: string): Promise<Diagnostic[] | undefined> {
    const errors = this.#queue.then(() => this.#diagnose(path, text)).catch(() => undefined);
    this.#queue = errors;
    return errors;
  }

  close(): void {
    if (this.#ended.signal.aborted) return;
    this.#ended.abort();
    attempt(() => this.#connection.dispose());
    if (this.#child.pid) signalTree({ leader: this.#child.pid, mark: 'none' }, 'SIGKILL');
  }

  async #initialize(uri: string): Promise<void> {
    const { capabilities } = await this.#connection.sendRequest<{ capabilities: { diagnosticProvider?: object } }>(
      'initialize',
      {
        // The server ends by itself once this process has.
        processId: process.pid,
        rootUri: uri,
        workspaceFolders: [{ uri, name: 'project' }],
        capabilities: { textDocument: { publishDiagnostics: { versionSupport: true }, diagnostic: {} } },
      },
    );
    this.#answersRequests = Boolean(capabilities.diagnosticProvider);
    await this.#connection.sendNotification('initialized', {});
  }

  async #diagnose(path: string, text: string): Promise<Diagnostic[]> {
    const uri = pathToFileURL(path).href;
    const key = decodeURIComponent(uri);
    const known = this.#documents.get(key);
    if (known?.text === text && known.errors) return known.errors;
    const document: NonNullable<typeof known> = { version: (known?.version ?? 0) + 1, text };
    this.#documents.set(key, document);
    const textDocument = { uri, version: document.version };
    const languageId = LANGUAGE_IDS[extname(path)] ?? this.language;
    await (known
      ? this.#connection.sendNotification('textDocument/didChange', { textDocument, contentChanges: [{ text }] })
      : this.#connection.sendNotification('textDocument/didOpen', {
          textDocument: { ...textDocument, languageId, text },
        }));
    const signal = AbortSignal.any([this.#ended.signal, AbortSignal.timeout(ANSWER_TIMEOUT_MS)]);
    const all: Diagnostic[] = this.#answersRequests
      ? (
          await this.#connection.sendRequest<{ items: Diagnostic[] }>('textDocument/diagnostic', {
            textDocument: { uri },
          })
        ).items
      : (await once(this.#published, key, { signal }))[0];
    document.errors = all.filter(({ severity = ERROR }) => severity === ERROR);
    return document.errors;
  }
}
