// A program of its own, `keeper.js FOLDER PROGRAM ARGUMENT…`: it runs a server until no lcode has a claim in the folder.
// So the server outlives the lcode that started it, but not the last one, even if that is killed. And since it signals
// only its own child, it cannot stop anyone else's server.
import { spawn } from 'node:child_process';
import { claim, isClaimed } from '../../storage/lock.js';
import { signalTree } from '../../workspace/process-tree.js';

const CHECK_EVERY_MS = 1000;
const KILL_AFTER_MS = 5000;

const [folder = '', program = '', ...args] = process.argv.slice(2);
claim(folder, 'keeper');
const server = spawn(program, args, { stdio: 'inherit', windowsHide: true });
server.on('exit', () => process.exit());

function stop(): void {
  clearInterval(watch);
  // On Windows a signal would end Ollama alone, and leave its llama-server holding the memory.
  if (process.platform === 'win32') signalTree({ leader: server.pid ?? 0, mark: '' }, 'SIGKILL');
  else server.kill();
  setTimeout(() => server.kill('SIGKILL'), KILL_AFTER_MS);
}

/** Announces the stop before it looks again, so a newcomer is either seen here or sees the announcement. */
function commitToStop(): boolean {
  try {
    if (isClaimed(folder, 'user')) return false;
    const withdraw = claim(folder, 'stopping');
    if (!isClaimed(folder, 'user')) return true;
    withdraw();
    return false;
  } catch {
    // The folder has been removed, and every claim with it.
    return true;
  }
}

const watch = setInterval(() => commitToStop() && stop(), CHECK_EVERY_MS);
process.on('SIGTERM', stop);
