// Serves the generated cluster on loopback, as a child process. Pages are made beforehand, so it costs little to run.
import { createServer } from 'node:http';
import { nodeAt, podAt, PODS_PER_NODE } from './fleet.js';

const PAGE_SIZE = 500;
const nodes = Number(process.argv[2]);

function pagesOf(count, objectAt) {
  const last = Math.ceil(count / PAGE_SIZE) - 1;
  return Array.from({ length: last + 1 }, (_, page) => {
    const length = Math.min(PAGE_SIZE, count - page * PAGE_SIZE);
    const items = Array.from({ length }, (_, i) => objectAt(page * PAGE_SIZE + i));
    return Buffer.from(
      JSON.stringify({ metadata: { resourceVersion: '1', continue: page < last ? String(page + 1) : '' }, items }),
    );
  });
}

const pages = { '/api/v1/nodes': pagesOf(nodes, nodeAt), '/api/v1/pods': pagesOf(nodes * PODS_PER_NODE, podAt) };
const podBytes = pages['/api/v1/pods'].reduce((sum, page) => sum + page.length, 0) / (nodes * PODS_PER_NODE);

const server = createServer((request, response) => {
  const { pathname, searchParams } = new URL(request.url, 'http://localhost');
  if (!pages[pathname]) response.writeHead(404).end();
  else if (searchParams.has('watch')) response.flushHeaders();
  else response.end(pages[pathname][Number(searchParams.get('continue'))]);
}).listen(0, '127.0.0.1', () => process.send({ port: server.address().port, podBytes }));

process.on('disconnect', () => process.exit());
