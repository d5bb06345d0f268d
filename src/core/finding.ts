import { messageOf } from './errors.js';

/** The result of one check. A warning or a failure says how to fix it. */
export interface Finding {
  check: string;
  level: 'ok' | 'note' | 'warning' | 'failure';
  text: string;
}

export const failure = (check: string, error: unknown): Finding => ({
  check,
  level: 'failure',
  text: messageOf(error),
});
