import { once } from 'node:events';
import { request as forward } from 'node:http';
import { createServer } from 'node:https';
import { connect } from 'node:net';

/** Ends TLS, strips a prefix, rewrites Host, and gives each request to the next of `ports`, which a test fills in. */
export async function startIngress(tls, prefix: string) {
  const [ports, sockets] = [[], new Set()];
  let turn = 0;
  function targetOf({ url, method, headers }) {
    const port = ports[turn++ % ports.length];
    return { host: '127.0.0.1', port, method, path: url.slice(prefix.length), headers: { ...headers, host: 'inner' } };
  }
  const server = createServer(tls, (request, response) => {
    if (!request.url.startsWith(`${prefix}/`)) return void response.writeHead(404).end();
    const sent = forward(targetOf(request), (answer) =>
      answer.pipe(response.writeHead(answer.statusCode, answer.headers)),
    );
    request.pipe(sent.on('error', () => response.destroy()));
  });
  server.on('connection', (socket) => sockets.add(socket));
  server.on('upgrade', (request, client) => {
    const { host, port, path, headers } = targetOf(request);
    const target = connect(port, host).on('error', () => client.destroy());
    const lines = Object.entries(headers).map(([name, value]) => `${name}: ${value}\r\n`);
    target.write(`GET ${path} HTTP/1.1\r\n${lines.join('')}\r\n`);
    client.on('error', () => target.destroy());
    client.pipe(target).pipe(client);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `https://localhost:${server.address().port}${prefix}`,
    ports,
    stop: () => (server.close(), sockets.forEach((socket) => socket.destroy())),
  };
}
