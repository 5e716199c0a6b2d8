// Gangs of 64 pods within a rack, and making room for them, over fragmented fleets under churn, against a plain fit.
// Usage: npm run build:server && node test/bench/gang.js [NODES [FLEET]]
import { cpuMs, readFit, startPlanning } from './planning.js';
import { variedFleet } from './varied-fleet.js';

const nodes = Number(process.argv[2] ?? 5000);
const [PODS, NODES_PER_RACK] = [64, 72];
/** In plain fits of one such pod. */
const [GANG_TARGET, ROOM_TARGET] = [2, 20];
const [WARM_UP_ROUNDS, ROUNDS] = [15, 21];
/** By allocator, what each pod asks for. The first gang fits, and the others do not. */
const FLEETS = {
  operator: { '1 card': { cards: 1 }, '2 cards': { cards: 2 }, '4 cards': { cards: 4 } },
  hami: { '20 GB': { memoryMiB: 20_000 }, '60 GB': { memoryMiB: 60_000 }, '1 card': { cards: 1 } },
};

function inRacks(fleet) {
  const nodeAt = (index) => {
    const node = fleet.nodeAt(index);
    node.metadata.labels.rack = `rack-${Math.floor(index / NODES_PER_RACK)}`;
    return node;
  };
  return { ...fleet, nodeAt };
}

/** Each kind of question reads all that the one before it does, and more. */
const QUESTIONS = {
  plain: (planner, budget, pod) => readFit(budget.run(planner.fit(pod)), budget),
  gang(planner, budget, pod) {
    const fit = budget.run(planner.fit({ ...pod, pods: PODS, within: 'rack' }));
    readFit(fit, budget);
    budget.run(fit.domains(10));
    return fit;
  },
  room: (planner, budget, pod) => budget.run(QUESTIONS.gang(planner, budget, pod).makeRoom()),
};

async function measure(allocator) {
  const { fleet, churn, operation } = await startPlanning(inRacks(variedFleet({ nodes, allocator })));
  const rows = Object.entries(FLEETS[allocator]).map(([name, pod]) => ({ name, pod, plain: [], gang: [], room: [] }));
  // The questions take turns, so that they meet the same machine.
  for (let round = 0; round < WARM_UP_ROUNDS + ROUNDS; round++) {
    for (const row of rows) {
      for (const [kind, ask] of Object.entries(QUESTIONS)) {
        await churn();
        const began = cpuMs();
        const { planner, budget } = operation();
        const answer = ask(planner, budget, row.pod);
        if (round >= WARM_UP_ROUNDS) row[kind].push({ ms: cpuMs() - began, answer, cost: budget.spent });
      }
    }
  }
  await fleet.stop();

  const median = (runs) => runs.sort((a, b) => a.ms - b.ms)[runs.length >> 1];
  const table = rows.map((row) => {
    const [plain, gang, room] = [row.plain, row.gang, row.room].map(median);
    const [gangRatio, roomRatio] = [gang, room].map(({ ms }) => Number((ms / plain.ms).toFixed(1)));
    if (gangRatio > GANG_TARGET || roomRatio > ROOM_TARGET) process.exitCode = 1;
    return {
      'each pod': row.name,
      'with room': gang.answer.podsWithRoom,
      'plain ms': Number(plain.ms.toFixed(2)),
      [`gang (${GANG_TARGET})`]: gangRatio,
      [`makeRoom (${ROOM_TARGET})`]: roomRatio,
      moves: room.answer?.moves?.length ?? room.answer ?? '',
      cards: room.answer?.moves ? Number(room.answer.movedCards.toFixed(1)) : '',
      cost: room.cost,
    };
  });
  console.log(`${allocator}: ${nodes} nodes in racks of ${NODES_PER_RACK}; the median CPU time, in plain fits`);
  console.table(table);
}

for (const name of process.argv[3] ? [process.argv[3]] : Object.keys(FLEETS)) await measure(name);
