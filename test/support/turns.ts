import { takeTurn } from '../../src/core/take-turn.js';

/** Types a line into a session. `picks` are the labels that the user chooses, in turn. */
export async function type(session, text, { picks = [], confirms = true, edit = undefined } = {}) {
  const printed = [];
  const ui = {
    print: (line) => printed.push(line),
    printDiff: (diff) => printed.push(diff),
    async pick(_, choices) {
      const wanted = picks.shift();
      return choices.find(({ label }) => label === wanted)?.value;
    },
    confirm: async () => (typeof confirms === 'function' ? confirms() : confirms),
    edit,
  };
  const outcome = await takeTurn(session, { text }, { ui, signal: new AbortController().signal, isAttended: true });
  return { ...outcome, printed: printed.join('\n') };
}

/** All the text of a request. */
export const sent = ({ messages }) => messages.map(({ content }) => content).join('\n');

export const noticesIn = (events) => events.flatMap((event) => (event.type === 'notice' ? [event.text] : []));

/** As Notepad saves it. */
export const fromWindows = (text) => `\uFEFF${text.replaceAll('\n', '\r\n')}`;
