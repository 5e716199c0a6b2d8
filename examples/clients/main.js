// Usage: node examples/clients/main.js [URL]
import { WebSocket } from 'ws';
import { LIVE_PODS } from './live-view.js';
import { connect, query, watch } from './urql.js';

// Node has a WebSocket of its own from version 22.
globalThis.WebSocket ??= WebSocket;

const [url = 'http://127.0.0.1:4000/graphql'] = process.argv.slice(2);
const { client } = connect({
  url,
  getToken: () => process.env.GPUGRAPH_TOKEN,
  onConnection: (up) => console.log(up ? 'Connected.' : 'Disconnected.'),
});

const { clusters } = await query(client, '{ clusters { id name } }');
console.log(`Clusters: ${clusters.map(({ name }) => name).join(', ')}`);

watch(client, LIVE_PODS, undefined, {
  onView({ rows, synced, staleClusters, staleFeatures }) {
    const stale = [...staleClusters, ...staleFeatures.map(({ cluster, name }) => `${name} in ${cluster}`)];
    if (synced) console.log(`${rows.size} pods${stale.length > 0 ? `; stale: ${stale}` : ''}`);
  },
  onError: (error) => console.error(error.message),
});
