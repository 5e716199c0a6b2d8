// Usage: node examples/cost-subgraph/main.js [PORT [HOST]]
import { startCostSubgraph } from './subgraph.js';

const [port = 4001, host] = process.argv.slice(2);
const { url } = await startCostSubgraph({ port: Number(port), host });
console.log(`The cost subgraph is at ${url}`);
