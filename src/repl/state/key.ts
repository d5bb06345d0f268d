export interface Key {
  /** `text` or `paste`, or a key with its modifiers, such as `enter`, `ctrl+a`, `alt+left` or `shift+tab`. */
  name: string;
  /** What `text` and `paste` bring, free of control characters. */
  text?: string;
}
