// A cluster shaped by the Alibaba GPU cluster trace of 2023, which is not shipped. The trace has no placement and no
// card sizes, so every task is taken at once and put on the first node with room, and each card has 80 GiB.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { cardId, nodeAt, nodeName, podAt, PODS_PER_NODE } from './fleet.js';

const CARD_MIB = 81_920;
const REGISTER = 'hami.io/node-nvidia-register';

function rowsOf(folder, file) {
  const [head, ...lines] = readFileSync(join(folder, file), 'utf8')
    .trim()
    .split(/\r?\n/)
    .map((line) => line.split(','));
  return lines.map((cells) => Object.fromEntries(head.map((name, i) => [name, cells[i]])));
}

export function tracedFleet(folder) {
  const machines = rowsOf(folder, 'openb_node_list_gpu_node.csv');
  const free = machines.map(({ gpu }) => Array(Number(gpu)).fill(1000));
  const tasks = rowsOf(folder, 'openb_pod_list_default.csv')
    .map((task, index) => {
      const [count, share] = [Number(task.num_gpu), Number(task.gpu_milli)];
      const roomOn = (cards) => cards.flatMap((left, card) => (left >= share ? [card] : [])).slice(0, count);
      const node = count === 0 ? index % machines.length : free.findIndex((cards) => roomOn(cards).length === count);
      const cards = node < 0 ? [] : roomOn(free[node]);
      for (const card of cards) free[node][card] -= share;
      return { node, cards, share };
    })
    .filter(({ node }) => node >= 0);

  return {
    nodes: machines.length,
    pods: tasks.length,
    cards: free.flat().length,
    nodeAt(index) {
      const node = nodeAt(index);
      const { annotations } = node.metadata;
      const { gpu, model } = machines[index];
      const cards = JSON.parse(annotations[REGISTER]).slice(0, Number(gpu));
      annotations[REGISTER] = JSON.stringify(cards.map((card) => ({ ...card, type: `NVIDIA ${model}` })));
      return node;
    },
    podAt(index) {
      const { node, cards, share } = tasks[index];
      // The generator's first pods on a node have a card, and its last have none.
      const pod = podAt(index * PODS_PER_NODE + (cards.length > 0 ? 0 : PODS_PER_NODE - 1));
      pod.spec.nodeName = nodeName(node);
      if (cards.length === 0) return pod;
      const [memory, cores] = [Math.floor((CARD_MIB * share) / 1000), Math.floor(share / 10)];
      Object.assign(pod.metadata.annotations, {
        'hami.io/vgpu-node': nodeName(node),
        'hami.io/vgpu-devices-allocated': `${cards.map((card) => `${cardId(node, card)},NVIDIA,${memory},${cores}:`).join('')};`,
      });
      Object.assign(pod.spec.containers[0].resources.limits, {
        'nvidia.com/gpu': String(cards.length),
        'nvidia.com/gpumem': String(memory),
        'nvidia.com/gpucores': String(cores),
      });
      return pod;
    },
  };
}
