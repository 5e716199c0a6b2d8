import { describe, expect, it } from 'vitest';
import { CASES } from '../../support/objects/cases.js';
import { claim, claimingPod, draCard, slice } from '../../support/objects/dra-objects.js';
import {
  ago,
  condition,
  eks,
  GPU,
  holder,
  LOST,
  operatorNode,
  quarantine,
  REPAIR,
} from '../../support/objects/health-objects.js';
import { sentinel, sentinelXid, xid } from '../../support/objects/health-objects.js';
import { gpuNode, gpuPod, node } from '../../support/objects/objects.js';
import { issuesOf, startHealth } from './support.js';

const OLD = { live: false, minutes: 3000 };

describe('counts', () => {
  it.each([
    [{ allocatable: 3 }, 'CARD_UNHEALTHY', 1, '1 of its 4 cards is unhealthy.'],
    [{ capacity: 2 }, 'CARDS_MISSING', 2, '2 of its 4 cards are missing.'],
    [{ capacity: 3, allocatable: 2 }, 'CARDS_MISSING', 2, '2 of its 4 cards are missing or unhealthy.'],
    [{ allocatable: 0 }, 'CARD_UNHEALTHY', 4, 'None of its 4 cards is offered.'],
    [{ capacity: 0 }, 'CARDS_MISSING', 4, 'None of its 4 cards is offered.'],
    [{ cards: 1, allocatable: 0 }, 'CARD_UNHEALTHY', 1, 'Its only card is unhealthy.'],
    [
      { capacity: 16, allocatable: 12, labels: { [`${GPU}.replicas`]: '4' } },
      'CARD_UNHEALTHY',
      1,
      '1 of its 4 cards is unhealthy.',
    ],
  ])('%j is one issue', async (counts, kind, cards, summary) => {
    expect(await issuesOf([operatorNode('n', counts), holder('p')])).toMatchObject([
      { kind, severity: 'FAULT', cards, summary, since: null, device: null, stillSchedulable: false, jobs: ['p'] },
    ]);
  });

  it('a node whose labels tell of cards, and not how many, misses at least one', async () => {
    expect(await issuesOf(node('n', { labels: { [`${GPU}.present`]: 'true' } }))).toMatchObject([
      { kind: 'CARDS_MISSING', cards: 1, summary: 'Its labels say that it has cards, and it offers none.' },
    ]);
  });

  it.each([
    ['a cordon', operatorNode('n', { spec: { unschedulable: true } })],
    ['passthrough', operatorNode('n', { capacity: 0, labels: { [`${GPU}.workload.config`]: 'vm-passthrough' } })],
    ['a node without operands', operatorNode('n', { capacity: 0, labels: { [`${GPU}.deploy.operands`]: 'false' } })],
    ['DRA', [operatorNode('n', { cards: 1, capacity: 0 }), slice('n', [draCard('gpu-0', 'GPU-0')])]],
    ['a lost node without cards', node('n', { ready: false })],
  ])('%s is no issue', async (_, objects) => expect(await issuesOf(objects)).toEqual([]));

  it('a node with one card fewer than its peers is suspected, for as long as they agree', async () => {
    const labels = { 'node.kubernetes.io/instance-type': 'big' };
    const [short, ...peers] = [7, 8, 8, 8].map((cards, i) => operatorNode(`n${i}`, { cards, labels }));
    const graph = await startHealth([short, ...peers]);
    expect(await graph.issues()).toMatchObject([
      { node: { name: 'n0' }, kind: 'CARDS_MISSING', severity: 'WARNING', stillSchedulable: false },
    ]);
    await graph.delete(peers[0]);
    expect(await graph.issues()).toEqual([]);
    expect(await issuesOf([operatorNode('half', { labels }), ...peers])).toEqual([]);
  });

  it.each(CASES)('$name has issues of as many cards as its totals call unhealthy', async ({ objects }) => {
    const graph = await startHealth(objects);
    const { capacity } = await graph.query('{ capacity { unhealthyCards } }');
    expect((await graph.issues()).reduce((sum, { cards }) => sum + cards, 0)).toBe(capacity.unhealthyCards);
  });
});

describe('one trouble is one issue', () => {
  const offTheBus = {
    allocatable: 3,
    conditions: [eks('NvidiaXID79Error'), sentinelXid(79, 2)],
    annotations: quarantine(79, 2),
    labels: { [REPAIR]: 'quarantined' },
    spec: { unschedulable: true },
  };

  it('whoever reports it', async () => {
    const pods = [holder('hit', { 'GPU-2': 'Unhealthy' }), holder('spared', { 'GPU-1': 'Healthy' })];
    const [issue, ...others] = await issuesOf([operatorNode('n', offTheBus), ...pods], [xid(79, 2, { minutes: 4 })]);
    expect(others).toEqual([]);
    expect(issue).toMatchObject({
      kind: 'CARD_UNHEALTHY',
      severity: 'FAULT',
      device: 'GPU-2',
      cards: 1,
      code: 79,
      since: ago(4),
      summary:
        'Card 2 has XID 79: the card fell off the bus. It is no longer offered. NVSentinel has quarantined the node.',
      stillSchedulable: false,
      jobs: ['hit'],
    });
    expect(issue.sources.toSorted()).toEqual([
      'AcceleratedHardwareReady',
      'DCGM_FI_DEV_XID_ERRORS',
      'SysLogsXIDError',
      'allocatable',
      'allocatedResourcesStatus',
      REPAIR,
      'quarantineHealthEvent',
    ]);
  });

  it('and keeps its id from the first sign to the end of the repair, with either sign first', async () => {
    const later = [
      (graph) => graph.exportCards([null, null, null, null], [2]),
      (graph) => graph.put(operatorNode('n', { allocatable: 3, conditions: [eks('NvidiaXID79Error')] })),
      (graph) => graph.put(operatorNode('n', { capacity: 3 })),
      (graph) => graph.put(operatorNode('n', offTheBus)),
      (graph) => graph.health.setCardErrors('n', [xid(79, 2, OLD)]),
      (graph) => graph.put(operatorNode('n', { ...offTheBus, ready: LOST, labels: { [REPAIR]: 'remediating' } })),
      (graph) => graph.put(operatorNode('n', { labels: { [REPAIR]: 'remediation-succeeded' } })),
    ];
    const drop = (graph) => graph.put(operatorNode('n', { allocatable: 3 }));
    const name = (code) => (graph) => graph.health.setCardErrors('n', [xid(code, 2)]);
    for (const first of [
      [drop, name(79)],
      [name(48), name(79), drop],
    ]) {
      const graph = await startHealth([operatorNode()]);
      const ids = [];
      for (const step of [...first, ...later]) {
        await step(graph);
        ids.push(...(await graph.issues()).map(({ id }) => id));
      }
      expect(ids).toEqual(Array(first.length + later.length).fill(ids[0]));
      await graph.put(operatorNode());
      expect(await graph.issues()).toEqual([]);
    }
  });

  it('two cards are two, and the second leaves the first its id', async () => {
    const graph = await startHealth([operatorNode('n', { allocatable: 3 })], [xid(48, 3, { minutes: 9 })]);
    const idsByCode = async () => Object.fromEntries((await graph.issues()).map(({ code, id }) => [code, id]));
    const first = await idsByCode();
    await graph.put(operatorNode('n', { allocatable: 2 }));
    expect(await idsByCode()).toEqual({ ...first, null: expect.any(String) });
    graph.health.setCardErrors('n', [xid(79, 0), xid(48, 3, { minutes: 9 })]);
    expect(await idsByCode()).toEqual({ ...first, 79: expect.any(String) });
  });

  it.each([
    ['a warning beside a fault', [operatorNode()], 109],
    ['a fault under HAMi', [gpuNode('n', ['GPU-0', 'GPU-1'])], 48],
    ['a fault under DRA', [node('n'), slice('n', [draCard('gpu-0', 'GPU-0'), draCard('gpu-1', 'GPU-1')])], 48],
  ])('%s leaves its id to no other card when it ends', async (_, objects, code) => {
    const [older, later] = [xid(code, 0, { minutes: 9 }), xid(79, 1)];
    const graph = await startHealth(objects);
    async function idsWith(...errors) {
      graph.health.setCardErrors('n', errors);
      return Object.fromEntries((await graph.issues()).map(({ code, id }) => [code, id]));
    }
    const [before, both, after] = [await idsWith(older), await idsWith(older, later), await idsWith(later)];
    expect(both).toEqual({ ...before, ...after });
    expect(after[79]).not.toBe(before[code]);
  });

  it('a lost card that takes the plugin with it hits every job', async () => {
    const pods = [holder('a', { 'GPU-1': 'Unhealthy' }), holder('b', { 'GPU-2': 'Unhealthy' })];
    expect(await issuesOf([operatorNode('n', { allocatable: 0 }), ...pods], [xid(79, 2)])).toMatchObject([
      {
        cards: 4,
        code: 79,
        jobs: ['a', 'b'],
        summary: 'None of its 4 cards is offered. Card 2 has XID 79: the card fell off the bus.',
      },
    ]);
  });

  it('two failed cards of a node that has no others are still two', async () => {
    expect(await issuesOf(operatorNode('n', { cards: 2, allocatable: 0 }), [xid(79, 0), xid(48, 1)])).toMatchObject([
      { cards: 1, code: 79, stillSchedulable: false },
      { cards: 1, code: 48, stillSchedulable: false },
    ]);
  });
});

describe("exporters' errors", () => {
  it.each([0, 13, 31, 32, 43, 45, 68])('XID %i is no issue by itself, from any source', async (code) => {
    const conditions = code === 0 ? [] : [sentinelXid(code, 1)];
    expect(await issuesOf(operatorNode('n', { conditions }), [xid(code, 1)])).toEqual([]);
  });

  it('an old XID is no issue, and explains a count or a condition unless another could too', async () => {
    const [short, old] = [operatorNode('n', { allocatable: 3 }), xid(79, 2, OLD)];
    expect(await issuesOf(operatorNode(), [old])).toEqual([]);
    expect(await issuesOf(short, [old, xid(31, 1)])).toMatchObject([
      { code: 79, since: ago(3000), summary: 'Card 2 had XID 79: the card fell off the bus. It is no longer offered.' },
    ]);
    expect(await issuesOf(operatorNode('n', { conditions: [eks('NvidiaXID79Error')] }), [old])).toMatchObject([
      { summary: 'Card 2 has XID 79: the card fell off the bus.' },
    ]);
    expect(await issuesOf(short, [old, xid(48, 1, OLD)])).toMatchObject([
      { code: null, since: null, summary: '1 of its 4 cards is unhealthy.', signals: { length: 3 } },
    ]);
  });

  it("the allocator's verdict and NVIDIA's advice are each given where they conflict", async () => {
    expect(await issuesOf(operatorNode('n', { allocatable: 3 }), [xid(94, 0)])).toMatchObject([
      {
        severity: 'FAULT',
        stillSchedulable: false,
        advice: expect.stringMatching(/^Restart the application.*no reset.*restarts\.$/),
      },
    ]);
    expect(await issuesOf(operatorNode(), [xid(109, 0)])).toMatchObject([
      { severity: 'WARNING', stillSchedulable: true, advice: 'Drain the node and reset the card.' },
    ]);
  });

  it("the code is the gravest, and the jobs are the card's once its holders are known", async () => {
    const graph = await startHealth([operatorNode(), holder('a'), holder('b')], [xid(63, 1), xid(48, 1), xid(45, 1)]);
    expect(await graph.issues()).toMatchObject([{ kind: 'CARD_ERROR', code: 48, device: null, jobs: ['a', 'b'] }]);
    graph.exportCards(['a', 'b', null, null]);
    expect(await graph.issues()).toMatchObject([{ device: 'GPU-1', jobs: ['b'], stillSchedulable: true }]);
  });

  it("a counter's words and advice are kept", async () => {
    const error = { ...xid(0, 1), verdict: 'warning', code: null, message: 'A repair waits.', advice: 'Reset it.' };
    expect(await issuesOf(operatorNode(), [error])).toMatchObject([
      { severity: 'WARNING', code: null, summary: 'Card 1 has a warning. A repair waits.', advice: 'Reset it.' },
    ]);
  });
});

describe('allocators that name cards', () => {
  const tainted = (key, value, effect) => [
    node('n'),
    slice('n', [
      draCard('gpu-0', 'GPU-0', { taints: [{ key, value, effect, timeAdded: ago(7) }] }),
      draCard('gpu-1', 'GPU-1'),
    ]),
  ];

  it("HAMi's flag and an XID are one issue, of the card's own holders", async () => {
    const pods = [gpuPod('a', 'n', [['GPU-0', 1, 1]]), gpuPod('b', 'n', [['GPU-1', 1, 1]])];
    expect(
      await issuesOf([gpuNode('n', ['GPU-0', { id: 'GPU-1', health: false }]), ...pods], [xid(79, 1)]),
    ).toMatchObject([{ kind: 'CARD_UNHEALTHY', device: 'GPU-1', code: 79, jobs: ['b'], stillSchedulable: false }]);
  });

  it("HAMi's stopped plugin is one issue, and not one for each card", async () => {
    expect(await issuesOf(gpuNode('n', ['a', 'b', 'c'], { resources: { [GPU]: '0' } }))).toMatchObject([
      { cards: 3, device: null, summary: 'None of its 3 cards is offered.' },
    ]);
  });

  it("nor is it excused by the labels that stop the operator's own", async () => {
    const labels = { [`${GPU}.deploy.operands`]: 'false' };
    expect(await issuesOf(gpuNode('n', ['a', 'b'], { labels, resources: { [GPU]: '0' } }))).toHaveLength(1);
  });

  it("a card's cordon is no issue, and keeps work off a fault", async () => {
    const cordoned = gpuNode('n', ['GPU-0', 'GPU-1'], { annotations: { 'hami.io/device-cordon': 'GPU-1' } });
    expect(await issuesOf(cordoned)).toEqual([]);
    expect(await issuesOf(cordoned, [xid(79, 1)])).toMatchObject([{ severity: 'FAULT', stillSchedulable: false }]);
  });

  it.each([
    [
      'xid',
      '79',
      'NoSchedule',
      [{ severity: 'FAULT', code: 79, device: 'GPU-0', since: ago(7), stillSchedulable: false }],
    ],
    ['xid', '109', 'None', [{ severity: 'WARNING', code: 109, stillSchedulable: true }]],
    ['xid', '31', 'None', []],
    [
      'gpu-lost',
      undefined,
      'NoSchedule',
      [{ severity: 'FAULT', code: null, summary: 'Card 0 is lost to its driver. It is no longer offered.' }],
    ],
    ['unmonitored', undefined, 'None', []],
  ])('the DRA taint %s=%s:%s', async (key, value, effect, expected) => {
    expect(await issuesOf(tainted(`gpu.nvidia.com/${key}`, value, effect))).toMatchObject(expected);
  });

  it("a taint rule is somebody's decision, whatever its key", async () => {
    const spec = { deviceSelector: { device: 'gpu-0' }, taint: { key: 'gpu.nvidia.com/xid', effect: 'NoSchedule' } };
    const rule = { kind: 'DeviceTaintRule', metadata: { name: 'rule', uid: 'rule' }, spec };
    expect(await issuesOf([...tainted('other', '', 'None'), rule])).toEqual([]);
  });

  it("a claim's device in a pod's status names its card, with the driver's words", async () => {
    const resources = [
      { resourceID: 'gpu.nvidia.com/n/gpu-1', health: 'Unhealthy', message: 'Too hot.' },
      { resourceID: 'net.example.com/n/nic-0', health: 'Unhealthy' },
    ];
    const status = {
      containerStatuses: [{ name: 'main', allocatedResourcesStatus: [{ name: 'claim:gpu', resources }] }],
    };
    const objects = [
      ...tainted('other', '', 'None'),
      claim('c', 'n', ['gpu-1']),
      claimingPod('p', 'c', { on: 'n', status }),
    ];
    expect(await issuesOf(objects)).toMatchObject([
      {
        device: 'GPU-1',
        jobs: ['p'],
        stillSchedulable: true,
        signals: [{ message: expect.stringMatching(/Too hot\.$/) }],
      },
    ]);
  });
});

describe("NVSentinel's entries", () => {
  it('name a card by its index too, and a UUID that lingers does not blame its successor', async () => {
    const message =
      'ErrorCode:DCGM_FR_VOLATILE_DBE_DETECTED GPU:0 bad; memory Recommended Action=COMPONENT_RESET;GPU:1 GPU_UUID:GPU-gone Recommended Action=NONE;';
    const host = gpuNode('n', ['GPU-0', 'GPU-1'], {
      status: { conditions: [condition('Ready', 'True'), sentinel('GpuMemWatch', message)] },
    });
    expect(await issuesOf(host)).toMatchObject([
      { device: 'GPU-0', advice: 'Drain the node and reset the card.', stillSchedulable: true },
      { device: null, stillSchedulable: false },
    ]);
  });

  it("a switch's code is no XID", async () => {
    const conditions = [
      sentinel('SysLogsSXIDError', 'ErrorCode:13 NVSWITCH:1 down Recommended Action=CONTACT_SUPPORT;'),
    ];
    expect(await issuesOf(operatorNode('n', { conditions }))).toMatchObject([
      { severity: 'FAULT', code: null, cards: 4 },
    ]);
  });
});

it.each([
  [{ key: GPU, effect: 'NoSchedule' }, true],
  [{ key: GPU, value: 'unhealthy', effect: 'NoSchedule' }, true],
  [{ key: 'example.com/repair', effect: 'PreferNoSchedule' }, true],
  [{ key: 'team', value: 'red', effect: 'NoSchedule' }, true],
  [{ key: 'team', value: 'blue', effect: 'NoSchedule' }, false],
  [{ key: 'example.com/repair', effect: 'NoSchedule' }, false],
])('with the taint %j, stillSchedulable is %s', async (taint, stillSchedulable) => {
  const red = holder('p', { 'GPU-0': 'Unhealthy' }, { spec: { tolerations: [{ key: 'team', value: 'red' }] } });
  expect(await issuesOf([operatorNode('n', { spec: { taints: [taint] } }), red])).toMatchObject([
    { severity: 'FAULT', stillSchedulable },
  ]);
});

it.each([
  ['kubernetes.azure.com/scalesetpriority', true],
  ['dedicated', true],
  ['example.com/repair', false],
  ['node.kubernetes.io/disk-pressure', false],
  ['karpenter.sh/disrupted', false],
])('with the taint %s and no pod to go by, stillSchedulable is %s', async (key, stillSchedulable) => {
  const host = operatorNode('n', { spec: { taints: [{ key, effect: 'NoSchedule' }] } });
  expect(await issuesOf(host, [xid(79, 0)])).toMatchObject([{ severity: 'FAULT', stillSchedulable }]);
});
