import type { Extension } from '../../core/extension.js';
import { count } from '../../core/text.js';
import type { ExtensionContext } from '../../session/context.js';
import { failureOf } from './failure.js';
import { documented } from './suspects.js';

/** Shows the model the first failure and the functions that it runs through, so that it need not guess. */
export function evidence(context: ExtensionContext): Extension {
  return {
    onRequest: (run) => ({
      async onStart() {
        const failure = await failureOf(run, context);
        if (!failure) return;
        const sent = run.request.attachments?.map(({ text }) => text) ?? [];
        const functions = failure.suspects
          .map((one) => ({ name: `${one.file.place.path}: ${one.name}`, text: documented(one) }))
          .filter(({ text }) => !sent.some((whole) => whole.includes(text)));
        const { size } = failure.report.failed;
        const text =
          size > 1
            ? `I ran the tests. That is the first of ${count(size, 'failure')}.`
            : 'I ran the tests, and they fail as shown.';
        run.tell({ text, attachments: [...functions, failure.evidence] });
        run.repaired('evidence');
      },
    }),
  };
}
