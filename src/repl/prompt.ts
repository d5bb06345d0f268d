import { messageOf } from '../core/errors.js';
import { stripControls } from '../core/text.js';
import { appendHistory, readHistory } from './history-file.js';
import { type Sources, wordToComplete } from './state/completion.js';
import { type Composer, clearDraft, compose, newComposer, withDraft, withMenu } from './state/composer.js';
import { unfold } from './state/editor.js';
import type { Key } from './state/key.js';

interface PromptHost {
  historyPath: string;
  commands(): Sources['commands'];
  listNames(): Promise<string[]>;
  warn(text: string): void;
  changed(): void;
}

/** The input line, joined to the disk: its history file, and the names that it completes. */
export class Prompt {
  composer: Composer = newComposer([]);
  #names: string[] = [];
  #keepsHistory = true;

  constructor(private readonly host: PromptHost) {
    this.#withHistoryFile((path) => {
      this.composer = newComposer(readHistory(path));
    });
  }

  get draft(): string {
    return unfold(this.composer.editor);
  }

  set draft(text: string) {
    this.composer = withDraft(this.composer, stripControls(text));
  }

  clear(): void {
    this.composer = clearDraft(this.composer);
  }

  closeMenu(): void {
    this.composer = { ...this.composer, menu: undefined };
  }

  /** Gives the text, when the key submits it. */
  press(key: Key, width: number): string | undefined {
    const before = this.composer;
    const { composer, submitted } = compose(before, key, { sources: this.#sources(), width });
    this.composer = composer;
    if (submitted && composer.history !== before.history)
      this.#withHistoryFile((path) => appendHistory(path, submitted));
    if (key.text && isMentioning(composer) && !isMentioning(before)) void this.#listNames();
    return submitted;
  }

  #sources(): Sources {
    return { commands: this.host.commands(), names: this.#names };
  }

  /** Afresh for each `@`, since the model adds files. */
  async #listNames(): Promise<void> {
    this.#names = await this.host.listNames().catch((error) => {
      this.host.warn(`Cannot list the project's files: ${messageOf(error)}`);
      return [];
    });
    const { menu, search } = this.composer;
    if (isMentioning(this.composer) && !search && !menu?.selected)
      this.composer = withMenu(this.composer, this.#sources());
    this.host.changed();
  }

  #withHistoryFile(use: (path: string) => void): void {
    try {
      if (this.#keepsHistory) use(this.host.historyPath);
    } catch (error) {
      this.#keepsHistory = false;
      this.host.warn(`What you type is not kept for later runs: ${messageOf(error)}`);
    }
  }
}

const isMentioning = ({ editor }: Composer): boolean => wordToComplete(editor)?.startsWith('@') ?? false;
