// Small clusters as plain numbers, with rules of their own that owe nothing to the planner.
import fc from 'fast-check';
import { ownedBy } from '../../support/objects/drain-objects.js';
import { container, gpuNode, gpuPod } from '../../support/objects/objects.js';
import { countedNode, podWith } from './support.js';

const GPU = 'nvidia.com/gpu';
const [CARD_MIB, CPUS] = [40_000, 16];
/** Any more would take too long to search exhaustively. */
const MAX_PODS = 9;
const oneOf = fc.constantFrom;
const seldom = (usual, ...rare) => fc.oneof({ arbitrary: fc.constant(usual), weight: 5 }, oneOf(...rare));

/** `size` gives a pod's cards, and the quarters that it takes of each. */
const anyCase = (cards, size, gangSize) =>
  fc
    .record({
      hosts: fc.array(
        fc.record({
          rack: oneOf('a', 'b'),
          cards,
          pods: fc.array(
            fc.record({
              size,
              cpu: seldom(1, 4, 9),
              fixed: seldom(false, true),
              rack: seldom(null, 'a', 'b'),
              at: fc.nat(3),
            }),
            { minLength: 1, maxLength: 3 },
          ),
        }),
        { minLength: 3, maxLength: 4 },
      ),
      gang: fc.record({ size: gangSize, cpu: seldom(1, 6, 12), count: oneOf(1, 1, 2, 3), within: oneOf(null, 'rack') }),
    })
    .map(({ hosts, gang }) => ({ gang, hosts: hosts.map(settle) }))
    .filter(({ hosts }) => hosts.flatMap(({ pods }) => pods).length <= MAX_PODS)
    .filter(isFragmented);

const whole = (...counts) => oneOf(...counts).map((cards) => ({ cards, quarters: 4 }));
const shares = (...sizes) => oneOf(...sizes).map(([cards, quarters]) => ({ cards, quarters }));
export const CASES = {
  counted: anyCase(oneOf(4, 4, 8), whole(0, 1, 1, 1, 2, 2, 3, 4), whole(2, 3, 4, 4, 8)),
  shared: anyCase(
    oneOf(2, 2, 3),
    shares([1, 1], [1, 1], [1, 2], [1, 2], [1, 3], [1, 4], [2, 1]),
    shares([1, 3], [1, 4], [2, 4], [2, 2]),
  ),
};

/** A pod is its quarters of each card, the cards that it is on, and what else is unusual. */
const hostOf = (index, rack, cards, ...pods) => {
  const placed = pods.map(([quarters, on, more], n) => ({
    name: `p${index}-${n}`,
    cards: on.length,
    quarters,
    cpu: 1,
    on,
    ...more,
  }));
  const used = (card) => placed.reduce((sum, { on, quarters }) => sum + (on.includes(card) ? quarters : 0), 0);
  const free = Array.from({ length: cards }, (_, card) => 4 - used(card));
  return { name: `n${index}`, rack, free, cpu: placed.reduce((left, { cpu }) => left - cpu, CPUS), pods: placed };
};

/** Cases that the greedy search does not settle. */
export const TANGLED = [
  {
    title: 'needs its moves in one order',
    excess: 0,
    gang: { size: { cards: 2, quarters: 4 }, cpu: 1, count: 3, within: 'rack' },
    hosts: [
      hostOf(0, 'b', 3, [2, [0]], [4, [1], { rack: 'a' }], [1, [2]]),
      hostOf(1, 'b', 2, [2, [1]], [2, [0]]),
      hostOf(2, 'a', 3, [3, [2]]),
      hostOf(3, 'b', 3, [3, [0]], [1, [0, 1]]),
    ],
  },
  {
    title: 'has many moves and no plan',
    excess: null,
    gang: { size: { cards: 2, quarters: 2 }, cpu: 12, count: 3, within: 'rack' },
    hosts: [
      hostOf(0, 'a', 3, [1, [2], { cpu: 9 }]),
      hostOf(1, 'a', 2, [3, [1]]),
      hostOf(2, 'a', 2, [3, [1]], [1, [0]]),
      hostOf(3, 'b', 3, [3, [0]], [4, [1]], [3, [2], { rack: 'a' }]),
    ],
  },
];

/** The gang does not fit, though enough is free and it would once the pods that can move had gone. */
function isFragmented({ hosts, gang }) {
  const free = hosts.flatMap((host) => host.free).reduce((sum, quarters) => sum + quarters / 4, 0);
  const emptied = hosts.map((host) => host.pods.filter(({ fixed }) => !fixed).reduce(withoutPod, host));
  return !fitsOn(hosts, gang) && free >= gang.count * cardsOf(gang.size) && fitsOn(emptied, gang);
}

/** Gives each pod its cards, and drops those that have no room. */
function settle({ rack, cards, pods }, index) {
  const host = { name: `n${index}`, rack, free: Array(cards).fill(4), cpu: CPUS, pods: [] };
  for (const [n, { size, at, ...rest }] of pods.entries()) {
    const open = host.free.map((_, i) => (i + at) % cards).filter((card) => host.free[card] >= size.quarters);
    if (open.length < size.cards || host.cpu < rest.cpu) continue;
    const pod = { name: `p${index}-${n}`, ...size, ...rest, on: open.slice(0, size.cards) };
    for (const card of pod.on) host.free[card] -= pod.quarters;
    host.cpu -= pod.cpu;
    host.pods.push(pod);
  }
  return host;
}

export function objectsOf(kind, hosts) {
  return hosts.flatMap(({ name, rack, free, pods }) => {
    const options = { labels: { rack }, resources: { cpu: `${CPUS}` } };
    const podOf = ({ name: podName, cards, quarters, cpu, fixed, rack: only, on }) => {
      const more = { on: name, metadata: fixed ? {} : ownedBy(), spec: only && { nodeSelector: { rack: only } } };
      const limits = { [GPU]: `${cards}`, cpu: `${cpu}` };
      if (kind === 'counted') return podWith(podName, limits, more);
      const memory = (CARD_MIB * quarters) / 4;
      const containers = [container('main', { ...limits, [`${GPU}mem`]: `${memory}` })];
      return gpuPod(
        podName,
        name,
        on.map((card) => [`${name}-${card}`, memory, 0]),
        { ...more, containers },
      );
    };
    const ids = free.map((_, card) => `${name}-${card}`);
    return [
      kind === 'counted' ? countedNode(name, free.length, options) : gpuNode(name, ids, options),
      ...pods.map(podOf),
    ];
  });
}

export const requestOf = ({ size: { cards, quarters }, cpu, count, within }) => ({
  cards,
  memoryMiB: quarters < 4 ? (CARD_MIB * quarters) / 4 : null,
  cpuCores: cpu,
  pods: count,
  within,
});

export const cardsOf = ({ cards, quarters }) => (cards * quarters) / 4;

/** The host with the pod on its emptiest cards, as HAMi spreads them, or null. */
function withPod(host, { cards, quarters, cpu, rack }) {
  const open = [...host.free.keys()]
    .filter((card) => host.free[card] >= quarters)
    .sort((a, b) => host.free[b] - host.free[a]);
  if (open.length < cards || host.cpu < cpu || (rack && rack !== host.rack)) return null;
  const taken = open.slice(0, cards);
  return {
    ...host,
    cpu: host.cpu - cpu,
    free: host.free.map((left, card) => left - (taken.includes(card) ? quarters : 0)),
  };
}

function withoutPod(host, pod) {
  const free = host.free.map((left, card) => left + (pod.on.includes(card) ? pod.quarters : 0));
  return { ...host, free, cpu: host.cpu + pod.cpu, pods: host.pods.filter((other) => other !== pod) };
}

/** The hosts after a move, or null if it is not allowed. A pod that has moved is not listed again. */
export function afterMove(hosts, podName, toName) {
  const from = hosts.find(({ pods }) => pods.some(({ name }) => name === podName));
  const pod = from?.pods.find(({ name }) => name === podName);
  const to =
    pod &&
    !pod.fixed &&
    from.name !== toName &&
    withPod(
      hosts.find(({ name }) => name === toName),
      pod,
    );
  if (!to) return null;
  return hosts.map((host) => (host === from ? withoutPod(from, pod) : host.name === toName ? to : host));
}

export function fitsOn(hosts, { size, cpu, count, within }) {
  const copiesOn = (host) => {
    const next = withPod(host, { ...size, cpu });
    return next ? 1 + copiesOn(next) : 0;
  };
  const domains = within ? ['a', 'b'].map((rack) => hosts.filter((host) => host.rack === rack)) : [hosts];
  return domains.some((domain) => domain.reduce((sum, host) => sum + copiesOn(host), 0) >= count);
}

/** Tries every order of every move, the cheapest first. Infinity when the gang never fits. */
export function fewestCardsToMove(start, gang) {
  const seen = new Set();
  const byQuarters = [[start]];
  for (let quarters = 0; quarters < byQuarters.length; quarters++) {
    for (const hosts of byQuarters[quarters] ?? []) {
      const key = hosts.map(({ free, cpu, pods }) => `${free} ${cpu} ${pods.map(({ name }) => name)}`).join('|');
      if (seen.has(key)) continue;
      seen.add(key);
      if (fitsOn(hosts, gang)) return quarters / 4;
      for (const pod of hosts.flatMap(({ pods }) => pods)) {
        const next = hosts.map(({ name }) => afterMove(hosts, pod.name, name)).filter(Boolean);
        (byQuarters[quarters + 4 * cardsOf(pod)] ??= []).push(...next);
      }
    }
  }
  return Infinity;
}
