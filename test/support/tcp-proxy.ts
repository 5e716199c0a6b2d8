import { once } from 'node:events';
import { connect, createServer, type AddressInfo, type Socket } from 'node:net';
import { onTestFinished } from 'vitest';

/** A path to a loopback port that a test can cut and mend. It lasts as long as the test. */
export async function startProxy(targetPort: number) {
  const sockets = new Set<Socket>();
  let open = true;
  const server = createServer((client) => {
    if (!open) return void client.destroy();
    const target = connect(targetPort, '127.0.0.1');
    for (const [from, to] of [
      [client, target],
      [target, client],
    ]) {
      sockets.add(from);
      from.on('error', () => to.destroy()).on('close', () => (sockets.delete(from), to.end()));
      from.pipe(to);
    }
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');

  function cut() {
    open = false;
    for (const socket of sockets) socket.destroy();
  }
  onTestFinished(() => (cut(), void server.close()));
  return { port: (server.address() as AddressInfo).port, cut, mend: () => (open = true) };
}
