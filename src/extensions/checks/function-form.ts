import { oneLine } from '../../core/text.js';
import { candidateIn, holdsFix } from './candidate.js';
import type { Failure } from './failure.js';
import type { Asking, Form } from './proposal.js';
import { splitDocstring } from './replace-by-name.js';
import { documented, textOf } from './source-file.js';

const SYSTEM = 'You fix bugs in code.';
const ASK =
  'Say in one sentence what is wrong, then give the corrected function in a code block, without its docstring.';
/** For the sentence, and for what a function may grow by. Its own length counts a token for every two characters. */
const SPARE_TOKENS = 300;

/** Shows the suspect functions, and asks for one of them corrected. */
export function functionForm({ ask, task, isNew }: Asking, { suspects, evidence }: Failure): Form {
  const shown = suspects.map((one) => {
    // A model copies a docstring that stands in the code, and that can take longer than the fix.
    const { code, doc } = splitDocstring(documented(one));
    return `${doc ? `What ${one.name} should do:\n${doc}\n\n` : ''}${one.file.place.path}:\n\`\`\`\n${code}\n\`\`\``;
  });
  const maxTokens = SPARE_TOKENS + Math.ceil(Math.max(...suspects.map((one) => textOf(one).length)) / 2);
  let warning: string[] = [];
  return {
    label: 'a whole function',
    async *propose() {
      const content = [task, ...shown, `The first failure:\n${evidence.text}`, ...warning, ASK].join('\n\n');
      const messages = [{ role: 'user' as const, content }];
      const answer = await ask({ system: SYSTEM, messages, maxTokens }, holdsFix(suspects));
      const candidate = answer && candidateIn(answer, suspects);
      if (!candidate) return;
      if (isNew(candidate)) return yield { ...candidate, answer };
      const sentence = oneLine(answer.split('\n')[0] ?? '', 200);
      warning = [`You keep saying: "${sentence}" That fix fails too, so the cause is another.`];
    },
  };
}
