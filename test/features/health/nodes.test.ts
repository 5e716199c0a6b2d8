import { describe, expect, it } from 'vitest';
import {
  ago,
  condition,
  eks,
  GPU,
  holder,
  LOST,
  MIG_STATE,
  NOW,
  operatorNode,
} from '../../support/objects/health-objects.js';
import { rejectedPod, REPAIR, sentinel, UPGRADE, xid } from '../../support/objects/health-objects.js';
import { memoryCluster, startGraph } from '../../support/graph.js';
import { ManualClock } from '../../support/manual-clock.js';
import { issuesOf, startHealth } from './support.js';

const MINUTE = 60_000;
const withConditions = (...conditions) => issuesOf(operatorNode('n', { conditions }));

describe('conditions', () => {
  it.each([
    [eks('NvidiaXID48Error'), { kind: 'CARD_ERROR', severity: 'FAULT', code: 48, cards: 1 }],
    [eks('NvidiaDeviceCountMismatch'), { kind: 'CARDS_MISSING', severity: 'FAULT' }],
    [eks('FabricManagerNotRunning'), { kind: 'NODE_CONDITION', severity: 'FAULT', cards: 4 }],
    [eks('SomethingNew'), { kind: 'NODE_CONDITION', severity: 'FAULT' }],
    [eks('DCGMError'), { severity: 'WARNING', summary: expect.stringContaining('not known') }],
    [
      condition('XidCriticalError', 'True', '{"63":true,"79":true,"48":false}', 'boot'),
      { code: 79, signals: { length: 1 } },
    ],
    [condition('XidCriticalError', 'True', '{"123":true}'), { code: 123, severity: 'FAULT' }],
    [condition('XidCriticalError', 'True', '{'), { code: null, severity: 'FAULT' }],
    [condition('GPUXIDErrors', 'True'), { kind: 'CARD_ERROR', severity: 'FAULT' }],
    [condition('GPUClockThrottling', 'True'), { severity: 'WARNING', cards: 4 }],
    [condition('GpuBus', 'True'), { summary: 'A card has fallen off the bus.' }],
    [condition('KernelDeadlock', 'True'), { kind: 'NODE_CONDITION', severity: 'FAULT', cards: 4 }],
    [condition('StorageReady', 'False'), { kind: 'NODE_CONDITION', severity: 'FAULT' }],
    [condition('VMEventScheduled', 'True'), { kind: 'MAINTENANCE', severity: 'PLANNED' }],
    [sentinel('GpuBrandNewCheck', 'It failed.'), { severity: 'FAULT' }],
  ])('$type, $reason', async (bad, expected) => {
    expect(await withConditions(bad)).toMatchObject([
      { since: ago(3), stillSchedulable: true, sources: [bad.type], ...expected },
    ]);
  });

  it('a good one, an unknown one and one that is not listed are no issue', async () => {
    const unlisted = condition('SysctlChanged', 'True');
    const others = [
      condition('AcceleratedHardwareReady', 'True', 'NvidiaGPUIsReady'),
      condition('KernelReady', 'Unknown'),
    ];
    others.push(
      condition('GpuEcc', 'Unknown'),
      condition('GpuMemWatch', 'False', 'GpuMemWatchIsHealthy', 'No Health Failures'),
    );
    expect(await withConditions(unlisted, ...others)).toEqual([]);
    expect(await withConditions(unlisted, condition('GpuEcc', 'True'))).toMatchObject([
      { sources: ['GpuEcc', 'SysctlChanged'] },
    ]);
  });

  it("those of one part are one issue, apart from a card's", async () => {
    const bad = ['FrequentContainerdRestart', 'ContainerRuntimeUnhealthy', 'GpuEcc', 'GpuXid'].map((type) =>
      condition(type, 'True'),
    );
    expect(await withConditions(...bad)).toMatchObject([
      { severity: 'FAULT', sources: ['ContainerRuntimeUnhealthy', 'FrequentContainerdRestart'] },
      { sources: ['GpuEcc', 'GpuXid'] },
    ]);
  });
});

describe('a node that is not ready', () => {
  it('is one issue, which names a failed card and no symptom', async () => {
    const lost = operatorNode('n', {
      ready: LOST,
      allocatable: 0,
      conditions: [condition('UnhealthyNvidiaDevicePlugin', 'True')],
    });
    expect(await issuesOf([lost, holder('p', { 'GPU-0': 'Unhealthy' })])).toMatchObject([
      {
        kind: 'NODE_NOT_READY',
        severity: 'FAULT',
        cards: 4,
        since: ago(2),
        sources: ['Ready'],
        jobs: ['p'],
        stillSchedulable: false,
      },
    ]);
    expect(await issuesOf(lost, [xid(79, 1)])).toMatchObject([
      { code: 79, summary: expect.stringContaining('Card 1 has XID 79') },
    ]);
  });

  it.each([
    ['rebooting for MIG', { labels: { [MIG_STATE]: 'rebooting' } }],
    ['under repair', { labels: { [REPAIR]: 'remediating' } }],
    [
      'in its hour of maintenance',
      { labels: { 'cloud.google.com/scheduled-maintenance-time': String(NOW / 1000 - 600) } },
    ],
    ['in an event that AKS has announced', { conditions: [condition('VMEventScheduled', 'True', '', '', 10)] }],
    ['being scaled down', { spec: { taints: [{ key: 'ToBeDeletedByClusterAutoscaler', effect: 'NoSchedule' }] } }],
  ])('is planned while %s, for half an hour', async (_, options) => {
    const graph = await startHealth([operatorNode('n', { ready: LOST, ...options })]);
    expect(await graph.issues()).toMatchObject([{ severity: 'PLANNED' }]);
    await graph.clock.advance(28 * MINUTE);
    expect((await graph.issues())[0]).toMatchObject({ kind: 'NODE_NOT_READY', severity: 'FAULT' });
  });
});

describe('a node that is taken away', () => {
  const tainted = (key) => ({ spec: { taints: [{ key, effect: 'NoSchedule' }] } });
  const SPOT = { labels: { 'cloud.google.com/gke-spot': 'true' } };

  it('is no issue when its plugin is evicted after its jobs', async () => {
    const drained = operatorNode('n', { allocatable: 0, ...tainted('karpenter.sh/disrupted') });
    expect(await issuesOf(drained)).toEqual([]);
    expect(await issuesOf([drained, holder('p')])).toMatchObject([{ severity: 'FAULT' }]);
    expect(await issuesOf(drained, [xid(79, 0)])).toMatchObject([{ severity: 'FAULT', code: 79 }]);
  });

  it.each([
    ['with notice', tainted('aws-node-termination-handler/spot-itn')],
    ['as a spot node without notice', SPOT],
  ])('%s is a warning for its jobs, and a fault if it lingers or is broken', async (_, options) => {
    const objects = [operatorNode('n', { ready: LOST, ...options }), holder('p')];
    const graph = await startHealth(objects);
    expect(await graph.issues()).toMatchObject([{ kind: 'NODE_NOT_READY', severity: 'WARNING', jobs: ['p'] }]);
    await graph.clock.advance(28 * MINUTE);
    expect(await graph.issues()).toMatchObject([{ severity: 'FAULT' }]);
    expect(await issuesOf(objects, [xid(79, 0)])).toMatchObject([{ severity: 'FAULT' }]);
  });

  it.each([
    ['a machine that has merely stopped', { ready: LOST, ...tainted('node.cloudprovider.kubernetes.io/shutdown') }],
    ['a spot node whose kubelet complains', { ready: condition('Ready', 'False'), ...SPOT }],
  ])('is not %s', async (_, options) => {
    expect(await issuesOf(operatorNode('n', options))).toMatchObject([{ severity: 'FAULT' }]);
  });
});

describe('a node that is starting', () => {
  it.each([
    [condition('Ready', 'True'), 'CARDS_MISSING'],
    [condition('Ready', 'False', 'KubeletNotReady'), 'NODE_NOT_READY'],
  ])('is no issue for its first 15 minutes', async (ready, kind) => {
    const graph = await startHealth([operatorNode('n', { age: 5, capacity: 0, ready })]);
    await graph.clock.advance(10 * MINUTE - 1);
    expect(await graph.issues()).toEqual([]);
    await graph.clock.advance(1);
    expect(await graph.issues()).toMatchObject([{ kind, severity: 'FAULT' }]);
  });

  it('has no such grace once it has offered cards', async () => {
    expect(
      await issuesOf(operatorNode('n', { age: 5, allocatable: 0, ready: condition('Ready', 'True') })),
    ).toMatchObject([{ severity: 'FAULT' }]);
  });

  it('after a reboot is a warning until its driver has had time to load', async () => {
    const graph = await startHealth([operatorNode('n', { allocatable: 0, ready: condition('Ready', 'True') })]);
    const [warning] = await graph.issues();
    await graph.clock.advance(12 * MINUTE);
    expect([warning, ...(await graph.issues())]).toMatchObject([
      { severity: 'WARNING' },
      { id: warning.id, severity: 'FAULT' },
    ]);
  });

  it('in a snapshot is as old as it was then', async () => {
    const clock = new ManualClock();
    const { api } = memoryCluster([operatorNode('n', { age: 600, capacity: 0 })], clock);
    const takenAt = (minutes) => ({
      name: `${minutes}`,
      api,
      snapshot: { takenAt: NOW - minutes * MINUTE, problems: [] },
    });
    const countAt = async (minutes) =>
      (await (await startGraph([], { clock, sources: [takenAt(minutes)] })).query('{ healthIssues { totalCount } }'))
        .healthIssues.totalCount;
    expect([await countAt(595), await countAt(500)]).toEqual([0, 1]);
  });

  it('leaves no timer behind', async () => {
    const graph = await startHealth([operatorNode('n', { age: 5, capacity: 0 })]);
    await graph.stop();
    expect(graph.clock.pendingTimers).toBe(0);
  });
});

describe('maintenance', () => {
  it.each([
    [UPGRADE, 'pod-restart-required', 'upgrade-failed'],
    [MIG_STATE, 'pending', 'failed'],
    [REPAIR, 'remediating', 'remediation-failed'],
  ])('cards that vanish under %s are that work, which is a fault once stuck', async (label, underWay, stuck) => {
    const at = (state) =>
      operatorNode('n', { capacity: 0, labels: { [label]: state }, conditions: [eks('DCGMError')] });
    const graph = await startHealth([at(underWay)]);
    const [planned, ...others] = await graph.issues();
    expect([planned, ...others]).toMatchObject([
      { kind: 'MAINTENANCE', severity: 'PLANNED', cards: 4, sources: [label, 'capacity', 'AcceleratedHardwareReady'] },
    ]);
    await graph.put(at(stuck));
    expect(await graph.issues()).toMatchObject([{ id: planned.id, severity: 'FAULT', advice: expect.any(String) }]);
  });

  it('Fabric Manager is down with the driver, during an upgrade and on a new node', async () => {
    const [conditions, labels] = [[eks('FabricManagerNotRunning')], { [UPGRADE]: 'pod-restart-required' }];
    const severities = async (options) =>
      (await issuesOf(operatorNode('n', { conditions, ...options }))).map(({ severity }) => severity);
    expect(await severities({ capacity: 0, labels })).toEqual(['PLANNED']);
    expect(await severities({ capacity: 0, age: 5 })).toEqual([]);
    expect(await severities({ labels })).toEqual(['FAULT', 'PLANNED']);
  });

  it('a paused plugin is planned work without a state', async () => {
    const labels = { [`${GPU}.deploy.device-plugin`]: 'paused-for-driver-upgrade' };
    expect(await issuesOf(operatorNode('n', { allocatable: 0, labels }))).toMatchObject([{ severity: 'PLANNED' }]);
  });

  it('work that is done or only queued is none, nor are the labels of a past quarantine', async () => {
    const labels = {
      [UPGRADE]: 'upgrade-required',
      [MIG_STATE]: 'success',
      'k8saas.nvidia.com/cordon-by': 'NVSentinel',
    };
    expect(await issuesOf(operatorNode('n', { labels }))).toEqual([]);
  });

  it('does not hide a real fault', async () => {
    const labels = { [UPGRADE]: 'drain-required' };
    const both = [{ severity: 'FAULT', cards: 1, stillSchedulable: false }, { severity: 'PLANNED' }];
    expect(await issuesOf(operatorNode('n', { allocatable: 3, labels }))).toMatchObject(both);
    expect(await issuesOf(operatorNode('n', { capacity: 0, labels }), [xid(79, 0)])).toMatchObject(both);
  });

  it("a repair is dated by NVSentinel's cordon", async () => {
    const labels = { [REPAIR]: 'draining', 'k8saas.nvidia.com/cordon-timestamp': '2026-03-02T08-50-00Z' };
    expect(await issuesOf(operatorNode('n', { labels }))).toMatchObject([{ severity: 'PLANNED', since: ago(10) }]);
  });
});

describe('rejected pods', () => {
  const rejected = (...minutes) => minutes.map((age, i) => rejectedPod(`r${i}`, age));

  it('are an issue from the third, until a pod is admitted or an hour has passed', async () => {
    const [third, ...two] = rejected(1, 5, 6);
    const graph = await startHealth([operatorNode(), holder('earlier'), ...two]);
    expect(await graph.issues()).toEqual([]);
    await graph.put(third);
    expect(await graph.issues()).toMatchObject([
      { kind: 'REJECTING_PODS', severity: 'FAULT', cards: 4, since: ago(6), stillSchedulable: true },
    ]);
    const admitted = holder('later', 1, { minutes: 0, phase: 'Succeeded' });
    await graph.put(admitted);
    expect(await graph.issues()).toEqual([]);
    await graph.delete(admitted);
    expect(await graph.issues()).toHaveLength(1);
    await graph.clock.advance(59 * MINUTE);
    expect(await graph.issues()).toEqual([]);
  });

  it('are none when they are from before a reboot, or a few just after it', async () => {
    const rebooted = operatorNode('n', { ready: condition('Ready', 'True', '', '', 20) });
    expect(await issuesOf([rebooted, ...rejected(...Array(20).fill(30), 19, 19, 18, 18)])).toEqual([]);
    expect(await issuesOf([rebooted, ...rejected(...Array(10).fill(19))])).toHaveLength(1);
  });

  it('join the lost card that causes them', async () => {
    expect(await issuesOf([operatorNode(), ...rejected(1, 1, 1)], [xid(79, 2)])).toMatchObject([
      { code: 79, sources: ['DCGM_FI_DEV_XID_ERRORS', 'UnexpectedAdmissionError'] },
    ]);
  });
});
