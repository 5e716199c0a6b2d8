import { expect, it } from 'vitest';
import { startGraph } from '../../support/graph.js';
import { draCard, slice } from '../../support/objects/dra-objects.js';
import { node } from '../../support/objects/objects.js';

const [EARLIER, LATER] = ['2026-03-01T10:00:00Z', '2026-03-01T10:00:01Z'];
const given = { 'gpugraph/cordon-reason': 'Fan swap', 'gpugraph/cordoned-at': EARLIER };
const taint = (key, more = {}) => ({ key, effect: 'NoSchedule', ...more });
const cordonedAt = (timeAdded) => [taint('node.kubernetes.io/unschedulable', { timeAdded })];
const sentinel = { 'k8saas.nvidia.com/cordon-by': 'NVSentinel', 'k8saas.nvidia.com/cordon-reason': 'GPU-fatal' };
const quarantined = { ...sentinel, 'dgxc.nvidia.com/nvsentinel-state': 'draining' };
const upgrade = (state) => ({ labels: { 'nvidia.com/gpu-driver-upgrade-state': state } });

it.each([
  ['a reason given for this cordon', { annotations: given, taints: cordonedAt(EARLIER) }, 'Fan swap'],
  ['a reason given for an earlier one', { annotations: given, taints: cordonedAt(LATER) }, null],
  ['an earlier reason, before the new taint has come', { annotations: given }, null],
  ['an uncordon that left everything', { annotations: given, taints: cordonedAt(EARLIER), unschedulable: false }, null],
  ['a person and a tool', { annotations: given, taints: cordonedAt(EARLIER), labels: quarantined }, 'Fan swap'],
  ['NVSentinel', { labels: quarantined }, 'Quarantined by NVSentinel: GPU-fatal'],
  ['its annotation alone', { annotations: { quarantineHealthEventIsCordoned: 'True' } }, 'Quarantined by NVSentinel'],
  ['the labels that it leaves behind', { labels: sentinel }, null],
  ['a driver upgrade', upgrade('drain-required'), 'The GPU Operator is upgrading its driver'],
  ['one that failed', upgrade('upgrade-failed'), "The GPU Operator's driver upgrade has failed"],
  ['one that is only queued', upgrade('upgrade-required'), null],
  ['kured', { annotations: { 'weave.works/kured-reboot-in-progress': EARLIER } }, 'kured is rebooting it'],
  ['an autoscaler', { taints: [taint('karpenter.sh/disrupted')] }, 'Being removed: karpenter.sh/disrupted'],
  ['a repair', { taints: [taint('a.example/repair', { value: 'fan' })] }, 'Tainted for repair: a.example/repair=fan'],
  ['a routine taint', { taints: [taint('nvidia.com/gpu')] }, null],
  [
    'an overlong reason',
    { annotations: { ...given, 'gpugraph/cordon-reason': 'x'.repeat(9_999) }, taints: cordonedAt(EARLIER) },
    'x'.repeat(256),
  ],
])("a node's cordonReason with %s", async (_, { taints, unschedulable = true, ...metadata }, cordonReason) => {
  const graph = await startGraph([node('oak', { ...metadata, spec: { unschedulable, taints } })]);
  expect(await graph.query('{ clusterNode(name: "oak") { cordonReason } }')).toEqual({ clusterNode: { cordonReason } });
});

const CARDS = '{ devices { items { cordoned cordonReason } } }';

it.each([
  ['{"GPU-0":"Hot","GPU-1":"Left over"}', 'Hot'],
  ['{"GPU-0":7}', null],
  ['not JSON', null],
])("a HAMi card's reason in %s shows only while it is cordoned", async (reasons, cordonReason) => {
  const cards = [0, 1].map((index) => ({ id: `GPU-${index}`, index, count: 10, devmem: 1000, health: true }));
  const annotations = {
    'hami.io/node-nvidia-register': JSON.stringify(cards),
    'hami.io/device-cordon': 'GPU-0',
    'gpugraph/card-cordon-reasons': reasons,
  };
  expect((await (await startGraph([node('oak', { annotations })])).query(CARDS)).devices.items).toEqual([
    { cordoned: true, cordonReason },
    { cordoned: false, cordonReason: null },
  ]);
});

it("a DRA card's reason is its driver's taint, where nobody gave one", async () => {
  const cards = [draCard('gpu-0', 'GPU-0', { taints: [taint('gpu.nvidia.com/xid')] }), draCard('gpu-1', 'GPU-1')];
  expect((await (await startGraph([node('oak'), slice('oak', cards)])).query(CARDS)).devices.items).toEqual([
    { cordoned: true, cordonReason: 'Tainted: gpu.nvidia.com/xid' },
    { cordoned: false, cordonReason: null },
  ]);
});
