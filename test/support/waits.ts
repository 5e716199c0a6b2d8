// Asks a fresh graph why a job, or each pod, waits.
import { expect } from 'vitest';
import { startGraph } from './graph.js';

const WAITING = 'state waitingCards waiting { reason explanation shortCards position cardsAhead message lastEviction }';

export async function jobIn(objects, name, identity) {
  const graph = await startGraph(objects);
  const { data, errors } = await graph.request(`{ gpuJob(name: "${name}") { ${WAITING} } }`, {}, undefined, identity);
  expect(errors).toBeUndefined();
  const { waiting, ...job } = data.gpuJob;
  return { ...job, ...waiting };
}

export async function pendingIn(objects) {
  const graph = await startGraph(objects);
  const { pods } = await graph.query('{ pods { items { pending { explanation fit { fits nodeCount } } } } }');
  return pods.items.flatMap(({ pending }) => pending ?? []);
}
