/** Any port will do: the sandbox has a loopback interface of its own. */
export const BRIDGE_PORT = 11500;

const BRIDGE = `
const net = require('node:net');
const [socket, file, ...args] = process.argv.slice(1);
net.createServer((inner) => {
  const outer = net.connect(socket);
  for (const [from, to] of [[inner, outer], [outer, inner]]) {
    from.on('error', () => {}).on('close', () => to.destroySoon()).pipe(to);
  }
}).listen(${BRIDGE_PORT}, '127.0.0.1', () => {
  require('node:child_process').spawn(file, args, { stdio: 'inherit' })
    .on('error', (error) => { console.error(error.message); process.exit(127); })
    .on('exit', (code) => process.exit(code ?? 1));
});`;

/** Wraps a program so that, in a sandbox with no network, `BRIDGE_PORT` leads to a Unix socket and nothing else leads out. */
export function bridged(socket: string, argv: string[]): string[] {
  return [process.execPath, '--input-type=commonjs', '-e', BRIDGE, '--', socket, ...argv];
}
