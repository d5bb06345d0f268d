import { loadConfig } from '../../src/config/load.js';
import { tempFolder } from './folders.js';

/** What a feature is opened with, in a scratch project and home. `notices` has what it told the user. */
export function featureContext({ files, home: homeFiles, flags, trust, env, window = 131_072, ...more } = {}) {
  const home = tempFolder(homeFiles);
  const config = loadConfig({
    cwd: tempFolder(files),
    flags,
    trust,
    env: { PATH: process.env.PATH, HOME: home, ...env },
  });
  const notices = [];
  return {
    config,
    notices,
    interactive: true,
    emit: (event) => event.type === 'notice' && notices.push(event.text),
    model: () => ({ name: 'fake', window, can: { tools: true, thinking: false, vision: true } }),
    presentImages: async (images) => ({ text: '', images }),
    ...more,
  };
}
