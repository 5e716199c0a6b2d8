// `top` on a GPU Operator cluster with nothing else installed.
import { describe, expect, it } from 'vitest';
import { gpugraph, run, serve } from '../support/cli.js';
import { container, gpuNode, node, pod } from '../support/objects/objects.js';
import { freePorts, scratchFolder } from '../support/servers/processes.js';
import { startFront } from '../support/telemetry.js';

const GPU = 'nvidia.com/gpu';

function operatorNode(name, { product = 'NVIDIA-H100-80GB-HBM3', capacity = 2, allocatable = capacity, taint } = {}) {
  const object = node(name, {
    labels: {
      [`${GPU}.present`]: 'true',
      [`${GPU}.product`]: product,
      [`${GPU}.count`]: '2',
      [`${GPU}.memory`]: '81920',
    },
    resources: { [GPU]: String(capacity) },
    spec: { taints: [{ key: GPU, value: 'present', effect: 'NoSchedule' }, ...(taint ? [taint] : [])] },
  });
  object.status.allocatable = { ...object.status.capacity, [GPU]: String(allocatable) };
  return object;
}

const countedPod = (name, on, cards, options = {}) =>
  pod(name, { on, containers: [container('main', { [GPU]: String(cards) })], ...options });

const NODES = [
  operatorNode('busy'),
  operatorNode('failed', { allocatable: 1 }),
  gpuNode('hami', [{ id: 'H0', type: 'NVIDIA H100 80GB HBM3', devmem: 81_920 }]),
  operatorNode('leaving', { taint: { key: 'karpenter.sh/disrupted', effect: 'NoSchedule' } }),
  operatorNode('old', { product: 'NVIDIA-A100-SXM4-80GB', taint: { key: 'spare', effect: 'PreferNoSchedule' } }),
  operatorNode('repair', { taint: { key: 'example.com/repair', value: 'nvlink', effect: 'NoSchedule' } }),
];
const PODS = [
  countedPod('train', 'busy', 2),
  countedPod('tune', 'old', 1),
  countedPod('big', undefined, 8, { phase: 'Pending' }),
  countedPod('crashed', 'busy', 1, { phase: 'Failed' }),
  countedPod('refused', 'failed', 2, {
    phase: 'Failed',
    status: { reason: 'UnexpectedAdmissionError', message: 'Pod was rejected: Allocate failed' },
  }),
];
const snapshotOf = (items) => ['--snapshot', scratchFolder().write('cluster.json', { kind: 'List', items })];

async function topOf(items) {
  const { url } = await serve(snapshotOf(items));
  const top = (...args) => run(['top', '--url', url, ...args]);
  return { url, top, rows: async (...args) => JSON.parse((await top(...args, '-o', 'json')).stdout).items };
}

it('top nodes gives one chip one family, and tells of the taints that are news', async () => {
  const { top } = await topOf([...NODES, ...PODS]);
  expect(await top()).toEqual({
    code: 0,
    stdout: `\
NODE     STATUS             ALLOCATED        CARDS  EMPTY      GiB  FAMILY       TAINTS
busy     Ready              ██████████ 100%    2/2      0  160/160  NVIDIA H100  -
failed   Ready,1 unhealthy  ░░░░░░░░░░   0%    0/2      1    0/160  NVIDIA H100  -
hami     Ready              ░░░░░░░░░░   0%    0/1      1     0/80  NVIDIA H100  -
leaving  Leaving            ░░░░░░░░░░   0%    0/2      2    0/160  NVIDIA H100  karpenter.sh/disrupted
old      Ready              █████░░░░░  50%    1/2      1   80/160  NVIDIA A100  -
repair   Repair             ░░░░░░░░░░   0%    0/2      2    0/160  NVIDIA H100  example.com/repair
`,
    stderr: `\
gpugraph: NVIDIA H100: 2 of 9 cards allocated, 6 empty, 1 unhealthy.
gpugraph: NVIDIA A100: 1 of 2 cards allocated, 1 empty, 0 unhealthy.
gpugraph: 6 nodes: 3 of 11 cards allocated, 7 empty (4 on tainted nodes), 1 unhealthy.
gpugraph: 1 fault. See "top issues".
`,
  });
  const csv = (await top('-o', 'csv')).stdout.trimEnd().split('\n');
  expect([csv[0], csv.at(-1)]).toEqual([
    'cluster,name,status,model,cards,allocatedCards,emptyCards,unhealthyCards,memoryMiB,allocatedMemoryMiB,utilizationPercent,vendor,family,missingCards,taintStatus,taints,cordonReason',
    'snapshot,repair,Ready,NVIDIA-H100-80GB-HBM3,2,0,2,0,163840,0,,NVIDIA,NVIDIA H100,0,Repair,example.com/repair=nvlink:NoSchedule,',
  ]);
});

it('top devices lists counted cards so that they add up to the totals', async () => {
  const { top, rows } = await topOf([...NODES, ...PODS]);
  const { stdout, stderr } = await top('devices');
  expect(stderr).toContain('11 devices: 3 of 11 cards allocated, 7 empty (4 on tainted nodes), 1 unhealthy.');
  const count = (pattern) => stdout.match(pattern)?.length;
  expect([/ Held /g, / Empty/g, /Empty,(Leaving|Repair)/g, /Unhealthy/g].map(count)).toEqual([3, 7, 4, 1]);
  const [first] = await rows('devices');
  expect(first).toMatchObject({ node: 'busy', uuid: null, status: 'Usable', allocatedCards: 1, empty: false });
  expect(Object.keys(first).join()).toBe(
    'cluster,node,index,uuid,vendor,model,status,allocatedCards,memoryMiB,allocatedMemoryMiB,slots,allocatedSlots,utilizationPercent,memoryUsedMiB,temperatureCelsius,family,empty,missing,identifiedBy,taintStatus',
  );
});

it('a node whose plugin is dead stays in every table, with its cards missing and its holder', async () => {
  const { top, rows } = await topOf([operatorNode('dead', { capacity: 0 }), countedPod('train', 'dead', 1)]);
  const { stdout, stderr } = await top();
  expect(stdout).toMatch(/^dead +Ready,2 missing .* 1\/2 +0 .*NVIDIA H100$/m);
  expect(stderr).toContain('1 node: 1 of 2 cards allocated, 0 empty, 0 unhealthy, 2 missing.');
  expect(await rows()).toMatchObject([{ status: 'Ready', unhealthyCards: 2, missingCards: 2 }]);
  expect((await top('devices')).stdout.match(/Missing/g)).toHaveLength(2);
  expect(await rows('devices')).toMatchObject(Array(2).fill({ status: 'Unhealthy', missing: true }));
  expect(await rows('pods')).toMatchObject([{ cards: 1, family: 'NVIDIA H100' }]);
});

it('an accelerator that cannot be read is a warning, and not an empty table alone', async () => {
  const { top } = await topOf([node('odd', { resources: { 'example.com/npu': '4' } }), PODS[2]]);
  expect((await top()).stderr).toMatch(/Node odd: .*example\.com\/npu/);
});

it.each(['nodes', 'pods'])("top %s says when the exporters' series cannot be used", async (subject) => {
  const front = await startFront();
  const result = [{ metric: { UUID: 'GPU-a', gpu: '0', Hostname: 'unknown' }, value: [1, '1'] }];
  front.answer = (response) =>
    response.end(JSON.stringify({ status: 'success', data: { resultType: 'vector', result } }));
  const { stderr } = await run(['top', subject, ...snapshotOf([NODES[0], PODS[0]]), '--prometheus', front.url]);
  expect(stderr).toContain('The cluster snapshot: No series of NVIDIA cards names a node of this cluster');
});

it('top pods names the chip, what a waiting pod wants, and why a pod was rejected', async () => {
  const { top, rows } = await topOf([...NODES, ...PODS]);
  expect(await top('pods')).toEqual({
    code: 0,
    stdout: `\
NAMESPACE  POD    STATUS   CARDS               GiB  NODE  FAMILY
default    big    Pending  ░░░░░░░░░░ wants 8    -  -     -
default    train  Running  ██████████ 2        160  busy  NVIDIA H100
default    tune   Running  █████░░░░░ 1         80  old   NVIDIA A100
`,
    stderr: `\
gpugraph: 3 pods: 3 cards held, 8 cards wanted.
gpugraph: 1 pod was rejected by failed: UnexpectedAdmissionError. See --phase failed.
`,
  });
  expect(await rows('pods', '--phase', 'all')).toMatchObject([
    { name: 'big', cards: 0, waitingCards: 8, model: null },
    { name: 'crashed', status: 'Failed', statusReason: null },
    { name: 'refused', status: 'Failed', statusReason: 'UnexpectedAdmissionError' },
    { name: 'train', waitingCards: 0, model: 'NVIDIA-H100-80GB-HBM3', family: 'NVIDIA H100' },
    { name: 'tune' },
  ]);
  expect((await top('--phase', 'Failed')).stdout).toMatch(/refused +UnexpectedAdmissionError .*Allocate failed/);
});

it('--family narrows rows and totals alike, and a family that does not exist is named', async () => {
  const { url, top, rows } = await topOf([...NODES, ...PODS]);
  const namesOf = async (...args) => (await rows(...args)).map(({ name, node }) => name ?? node);
  expect(await namesOf('--family', 'h100')).toEqual(['busy', 'failed', 'hami', 'leaving', 'repair']);
  expect(await namesOf('pods', '--family', 'NVIDIA A100')).toEqual(['tune']);
  expect(await namesOf('pods', '--family', 'a100,h100')).toEqual(['train', 'tune']);
  expect((await top('devices', '--family', 'a100')).stderr).toBe(
    'gpugraph: 2 devices: 1 of 2 cards allocated, 1 empty, 0 unhealthy.\n',
  );
  const stderr = 'gpugraph: There is no family called "h101". The nearest is "NVIDIA H100".\n';
  expect(await top('--family', 'h101', '-o', 'csv')).toMatchObject({ code: 0, stderr });
  const query = '{ capacity(filter: { families: ["h101"] }) { cards } }';
  expect(await run(['query', '--url', url, query])).toMatchObject({ code: 0, stderr });
});

describe('top --watch', () => {
  it('says once what the snapshot behind a gateway lacks', async () => {
    const { url } = await topOf(NODES);
    const watcher = gpugraph(['top', '--url', url, '-w', '--interval', '0.1', '-o', 'json']);
    await watcher.until(() => watcher.output.stderr.includes('\n'));
    const { stderr } = await watcher.stop('SIGINT');
    expect(stderr).toMatch(
      /^gpugraph: The cluster snapshot: The snapshot has no pods, so every card reads as free.*\n$/,
    );
  });

  it('marks a list that has become empty in CSV, and repeats no warning after an outage', async () => {
    const port = String((await freePorts(1))[0]);
    const refused = PODS.at(-1);
    const gateway = await serve([...snapshotOf([...NODES, PODS[0], refused]), '--port', port]);
    const watcher = gpugraph(['top', 'pods', '--url', gateway.url, '-w', '--interval', '0.1', '-o', 'csv']);
    await watcher.until(() => watcher.output.stdout.includes('train'));
    await gateway.stop();
    await watcher.until(() => watcher.output.stderr.includes('Not updating'));
    await serve([...snapshotOf([...NODES, refused]), '--port', port]);
    await watcher.until(() => watcher.output.stderr.includes('up to date again'));
    const { stdout, stderr } = await watcher.stop('SIGINT');
    const [heading, ...lines] = stdout.trimEnd().split('\n');
    expect(lines).toEqual([expect.stringContaining(',train,'), expect.stringMatching(/^\d{4}-[^,]+Z,+$/)]);
    expect(lines[1].split(',')).toHaveLength(heading.split(',').length);
    expect(stderr.match(/was rejected/g)).toHaveLength(1);
  });
});
