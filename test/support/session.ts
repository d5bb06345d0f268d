import { onTestFinished } from 'vitest';
import { createSession } from '../../src/index.js';
import { createWorld } from './world.js';

/** A whole session in this process, on a scratch project and a scripted server. */
export async function openSession({ settings, onApproval, ...scene } = {}) {
  const world = await createWorld(scene);
  const events = [];
  async function open(more = {}) {
    const session = await createSession({
      ...{ cwd: world.project, env: world.env, trust: true, onApproval, onEvent: (event) => events.push(event) },
      ...more,
      settings: { permission_mode: 'yolo', ...settings, ...more.settings },
    });
    onTestFinished(() => session.close());
    return session;
  }
  return { ...world, events, open, session: await open(), requests: world.server.requests };
}
