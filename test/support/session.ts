import { onTestFinished } from 'vitest';
import { createSession } from '../../src/index.js';
import { writeFiles } from './folders.js';
import { createWorld } from './world.js';

/** A whole session in this process, on a scratch project and a scripted server. */
export async function openSession({ settings, onApproval, home = {}, trust = true, ...scene } = {}) {
  const world = await createWorld(scene);
  writeFiles(world.home, home);
  const events = [];
  async function open(more = {}) {
    const session = await createSession({
      ...{ cwd: world.project, env: world.env, trust, onApproval, onEvent: (event) => events.push(event) },
      ...more,
      settings: { permission_mode: 'yolo', ...settings, ...more.settings },
    });
    onTestFinished(() => session.close());
    return session;
  }
  return { ...world, events, open, session: await open(), requests: world.server.requests };
}
