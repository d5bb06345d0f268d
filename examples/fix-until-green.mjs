// Asks for a change, and keeps it only if the tests pass afterwards. Run it in a project:
//   node fix-until-green.mjs "Fix the failing test"
import { createSession } from 'lcode';

const TRIES = 3;
const task = process.argv[2] ?? 'Fix the failing test.';

const session = await createSession({
  // Lets the project's tests run without a question.
  trust: true,
  onEvent(event) {
    if (event.type === 'entry' && event.entry.type === 'result') {
      console.log(`${event.entry.name} ${event.entry.subject}: ${event.entry.summary}`);
    }
  },
  onApproval: async ({ effect }) => (effect.kind === 'write' ? { choice: 'yes' } : { choice: 'no' }),
});

try {
  const start = session.mark();
  for (let attempt = 1; attempt <= TRIES; attempt++) {
    const { status, reason, tests, text, filesChanged } = await session.send(task);
    if (tests === 'passed') {
      console.log(`${text}\nKept the changes to ${filesChanged.join(', ')}.`);
      break;
    }
    // The next try starts from the same files, and knows nothing of this one.
    if (!(await session.restore(start))) throw new Error('A file was changed meanwhile, so nothing was taken back.');
    console.log(`Took back try ${attempt} (${reason ?? status}).`);
  }
} finally {
  await session.close();
}
