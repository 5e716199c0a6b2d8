// The graph inside a program of your own, with no server. Usage: node examples/embedding.js
import { openGraph } from 'gpugraph';

const graph = await openGraph({ demo: true });

const { data } = await graph.query('{ capacity { cards allocatedCards } }');
console.log(`${data.capacity.allocatedCards} of ${data.capacity.cards} cards are allocated.`);

for await (const event of graph.subscribe('subscription { podAdded { pod { name } } }')) {
  console.log(`${event.data.podAdded.pod.name} has arrived.`);
  break;
}

await graph.stop();
