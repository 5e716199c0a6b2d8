import { describe, expect, it } from 'vitest';
import { systemClock } from '../../src/base/clock.js';
import { KINDS } from '../../src/features/registry.js';
import { ApiError } from '../../src/kube/cluster-api.js';
import { snapshotLines } from '../../src/offline/snapshot/format.js';
import { Snapshot } from '../../src/offline/snapshot/objects.js';
import { readSnapshot } from '../../src/offline/snapshot/read.js';
import { takeSnapshot } from '../../src/offline/snapshot/take.js';
import { memoryCluster, startGraph } from '../support/graph.js';
import { ManualClock } from '../support/manual-clock.js';
import { expectAsked, JOB_CASES, objectsOfCase } from '../support/objects/job-cases.js';
import { replicated, resourceQuota } from '../support/objects/job-objects.js';
import { container, node } from '../support/objects/objects.js';

const textOf = (snapshot) => [...snapshotLines(snapshot)].join('');
const messagesOf = ({ facts }) => facts.problems.map(({ message }) => message);
const apiOf = (objects) => memoryCluster(objects, new ManualClock()).api;
const withUid = (object, uid) => ({ ...object, metadata: { ...object.metadata, uid } });

/** Each file is its text, or the items of a list. */
function read(...files) {
  async function* open(path) {
    const file = files[Number(path)];
    yield Buffer.from(
      typeof file === 'string' ? file : JSON.stringify({ apiVersion: 'v1', items: file, kind: 'List' }),
    );
  }
  return readSnapshot(Object.keys(files), KINDS, { open });
}

async function take(...apis) {
  const snapshot = new Snapshot(KINDS);
  for (const api of apis) await takeSnapshot(api, snapshot, systemClock, new AbortController().signal);
  return snapshot;
}

it('reads each kind at each version, and keeps apart those that differ only in their group', async () => {
  const versions = KINDS.flatMap((kind) => kind.versions.map((version) => ({ ...kind, version })));
  const objects = versions.map(({ group, version, kind }) => ({
    apiVersion: group ? `${group}/${version}` : version,
    kind,
    metadata: { name: version },
  }));
  const foreign = ['Job', 'Queue', 'Workload', 'PodGroup'].map((kind) => ({
    apiVersion: 'example.com/v1',
    kind,
    metadata: { name: 'foreign' },
  }));
  const snapshot = await read(textOf(await read([...objects, ...foreign])));
  expect(KINDS.map((kind) => [kind.id, snapshot.count(kind)])).toEqual(
    KINDS.map(({ id, versions }) => [id, versions.length]),
  );
});

it.each(JOB_CASES)('$name is saved with its answers, and without what its templates hide', async ({ objects, ask }) => {
  const secrets = { command: ['hunter2'], args: ['hunter2'], env: [{ name: 'KEY', value: 'hunter2' }] };
  const withSecrets = JSON.parse(JSON.stringify(objects), (key, value) => {
    if (key === 'metadata') return { ...value, annotations: { ...value.annotations, 'example.com/note': 'hunter2' } };
    return key === 'containers' ? value.map((it) => ({ ...it, ...secrets })) : value;
  });
  const text = textOf(await take(apiOf(withSecrets)));
  expect(text).not.toContain('hunter2');
  const snapshot = await read(text);
  expect(messagesOf(snapshot).filter((message) => message.startsWith('The cluster uses'))).toEqual([]);
  const graph = await startGraph([], { sources: [{ name: 'test', api: snapshot.toApi(), snapshot: snapshot.facts }] });
  await expectAsked(graph.query, ask);
});

it('saves no controller or quota that has nothing to do with cards', async () => {
  const web = replicated('Deployment', 'lab', 'web', 1, 1);
  web.spec.template.spec.containers = [container('main')];
  const objects = [web, replicated('Deployment', 'lab', 'model', 1, 1), resourceQuota('lab', 'few', { pods: '9' })];
  const { items } = JSON.parse(textOf(await take(apiOf(objects.map((it, i) => withUid(it, `uid-${i}`))))));
  expect(items.map(({ metadata }) => metadata.name)).toEqual(['model']);
});

it('joins clusters that have the same namespaces, and says when two of their jobs differ under one name', async () => {
  const cluster = (name, cards) =>
    apiOf([
      node(name),
      { apiVersion: 'v1', kind: 'Namespace', metadata: { name: 'default', uid: `default-${name}` } },
      withUid(replicated('Deployment', 'default', 'model', cards, 1), `model-${name}`),
    ]);
  expect(messagesOf(await take(cluster('east', 1), cluster('west', 1)))).toEqual([]);
  expect(messagesOf(await take(cluster('east', 1), cluster('west', 2)))).toEqual([
    expect.stringContaining('different deployments.apps under one name'),
  ]);
});

it('has one problem for all the kinds that the account may not read', async () => {
  const api = apiOf(objectsOfCase('kueue-preempted'));
  const list = api.list.bind(api);
  api.list = (resource) =>
    resource.group === '' ? list(resource) : Promise.reject(new ApiError('forbidden', 'It is forbidden.'));
  expect(messagesOf(await take(api))).toEqual([
    expect.stringContaining('resources: [workloads, clusterqueues, localqueues, resourceflavors]'),
  ]);
});

describe.each([
  ['Kueue', 'kueue-preempted', 'clusterqueues.kueue.x-k8s.io'],
  ['Kueue', 'kueue-gated-pods', 'workloads.kueue.x-k8s.io'],
  ['Volcano', 'volcano-gang', 'podgroups.scheduling.volcano.sh,queues.scheduling.volcano.sh'],
  ['KAI', 'kai-queues', 'podgroups.scheduling.run.ai,queues.scheduling.run.ai'],
])("a file with %s's pods alone, from %s", (system, name, kinds) => {
  const objects = objectsOfCase(name);
  const core = objects.filter(({ apiVersion }) => apiVersion === 'v1');
  const gapsOf = (snapshot) => messagesOf(snapshot).filter((message) => message.startsWith('The cluster uses'));

  it('says what it lacks and how to save it, until another file has that', async () => {
    const half = await read(core);
    expect(gapsOf(half)).toEqual([
      expect.stringMatching(`uses ${system}, .* kubectl get \\S*${kinds}\\S* -A -o json$`),
    ]);
    expect(gapsOf(await read(textOf(half)))).toEqual(gapsOf(half));
    expect(gapsOf(await read(textOf(half), objects))).toEqual([]);
  });
});
