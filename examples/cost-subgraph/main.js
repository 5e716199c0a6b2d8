// Usage: node examples/cost-subgraph/main.js [PORT]
import { startCostSubgraph } from './subgraph.js';

const { url } = await startCostSubgraph({ port: Number(process.argv[2] ?? 4001) });
console.log(`The cost subgraph is at ${url}`);
