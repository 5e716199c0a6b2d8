// The floor: page through the cluster and watch it, parse everything and keep nothing.
import { EventEmitter, once } from 'node:events';
import { get } from 'node:http';
import { answerCalls } from './ipc.js';

const server = process.argv[2];
const stamps = new EventEmitter();
const open = async (path) => (await once(get(`${server}/api/v1/${path}`), 'response'))[0];

async function list(plural) {
  let token = '';
  do {
    const response = await open(`${plural}?limit=500&continue=${token}`);
    token = JSON.parse(Buffer.concat(await response.toArray()).toString()).metadata.continue;
  } while (token);
}

/** Returns when the watch has expired. */
async function watch() {
  let rest = '';
  for await (const text of (await open('pods?watch=true&timeoutSeconds=3600')).setEncoding('utf8')) {
    const lines = (rest + text).split('\n');
    rest = lines.pop();
    for (const line of lines) {
      const { type, object } = JSON.parse(line);
      if (type === 'ERROR') return;
      if (object.metadata.labels.stamp) stamps.emit(object.metadata.labels.stamp);
    }
  }
}

await list('nodes');
await list('pods');
answerCalls({ ready() {}, hasSeen: (stamp) => once(stamps, stamp) });
for (;;) {
  await watch();
  await list('pods');
}
