// The stock stack, written as a careful team would: informers with the indexes that the queries need, Apollo Server on
// Express with its default settings, and PubSub behind graphql-ws.
import { EventEmitter, once } from 'node:events';
import { createServer } from 'node:http';
import { ApolloServer } from '@apollo/server';
import { expressMiddleware } from '@as-integrations/express5';
import { makeExecutableSchema } from '@graphql-tools/schema';
import { CoreV1Api, KubeConfig, makeInformer } from '@kubernetes/client-node';
import express from 'express';
import { PubSub } from 'graphql-subscriptions';
import { useServer } from 'graphql-ws/use/ws';
import { WebSocketServer } from 'ws';
import { answerCalls } from './ipc.js';

const [server, paging] = process.argv.slice(2);

const typeDefs = `
  type Query { clusterNode(name: String): ClusterNode, clusterNodes(first: Int! = 100, after: String): NodeConnection! }
  type Subscription { podChanged: PodEvent! }
  type NodeConnection { items: [ClusterNode!]!, pageInfo: PageInfo! }
  type PageInfo { endCursor: String }
  type ClusterNode { name: String!, ready: Boolean!, internalIp: String, devices: [Device!]!, pods: [Pod!]! }
  type Device { uuid: String, model: String, healthy: Boolean, memoryMiB: Int, allocated: DeviceShare }
  type DeviceShare { memoryMiB: Int, corePercent: Float }
  type Pod {
    uid: String!, name: String!, namespace: String!, nodeName: String, phase: String!, label(key: String!): String
    allocations: [DeviceAllocation!]!
  }
  type DeviceAllocation { deviceUuid: String, memoryMiB: Int, corePercent: Float }
  type PodEvent { type: String!, pod: Pod! }`;

const pubsub = new PubSub({ eventEmitter: new EventEmitter().setMaxListeners(0) });
const nodes = new Map();
const gpuPodsByNode = new Map();
let sortedNames = null;

function putNode(raw) {
  if (!nodes.has(raw.metadata.name)) sortedNames = null;
  nodes.set(raw.metadata.name, { raw, cards: JSON.parse(raw.metadata.annotations['hami.io/node-nvidia-register']) });
}

const onPod = (type) => (raw) => {
  const granted = raw.metadata.annotations?.['hami.io/vgpu-devices-allocated'];
  if (!granted) return;
  const allocations = granted
    .split(/[:;]/)
    .filter(Boolean)
    .map((entry) => {
      const [deviceUuid, , memory, cores] = entry.split(',');
      return { deviceUuid, memoryMiB: Number(memory), corePercent: Number(cores) };
    });
  const { uid, name, namespace, labels } = raw.metadata;
  const { nodeName } = raw.spec;
  const pod = { uid, name, namespace, labels, nodeName, phase: raw.status.phase.toUpperCase(), allocations };
  if (!gpuPodsByNode.has(nodeName)) gpuPodsByNode.set(nodeName, new Map());
  if (type === 'DELETED') gpuPodsByNode.get(nodeName).delete(uid);
  else gpuPodsByNode.get(nodeName).set(uid, pod);
  void pubsub.publish('pod', { podChanged: { type, pod } });
};

const podsOn = ({ raw }) => [...(gpuPodsByNode.get(raw.metadata.name)?.values() ?? [])];
const sum = (items, key) => items.reduce((total, item) => total + item[key], 0);

const resolvers = {
  Query: {
    clusterNode: (_, { name }) => nodes.get(name),
    clusterNodes(_, { first, after }) {
      sortedNames ??= [...nodes.keys()].sort();
      const start = after ? sortedNames.indexOf(after) + 1 : 0;
      const names = sortedNames.slice(start, start + first);
      return { items: names.map((name) => nodes.get(name)), pageInfo: { endCursor: names.at(-1) } };
    },
  },
  Subscription: { podChanged: { subscribe: () => pubsub.asyncIterableIterator('pod') } },
  ClusterNode: {
    name: ({ raw }) => raw.metadata.name,
    ready: ({ raw }) => raw.status.conditions.some(({ type, status }) => type === 'Ready' && status === 'True'),
    internalIp: ({ raw }) => raw.status.addresses.find(({ type }) => type === 'InternalIP')?.address,
    pods: (node) => podsOn(node).sort((a, b) => (a.name < b.name ? -1 : 1)),
    devices(node) {
      const allocations = podsOn(node).flatMap((pod) => pod.allocations);
      return node.cards.map(({ id, type, health, devmem }) => {
        const held = allocations.filter(({ deviceUuid }) => deviceUuid === id);
        const allocated = { memoryMiB: sum(held, 'memoryMiB'), corePercent: sum(held, 'corePercent') };
        return { uuid: id, model: type, healthy: health, memoryMiB: devmem, allocated };
      });
    },
  },
  Pod: { label: ({ labels }, { key }) => labels?.[key] },
};

const config = new KubeConfig();
config.loadFromClusterAndUser({ name: 'bench', server, skipTLSVerify: true }, { name: 'bench' });
const api = config.makeApiClient(CoreV1Api);

/** The informer lists in one piece, which is more than a V8 string can hold for the whole fleet. */
async function listPodsInPages() {
  const items = [];
  for (let token; ;) {
    const page = await api.listPodForAllNamespaces({ limit: 500, _continue: token });
    items.push(...page.items);
    token = page.metadata._continue;
    if (!token) return { metadata: page.metadata, items };
  }
}

const nodeInformer = makeInformer(config, '/api/v1/nodes', () => api.listNode());
const podInformer = makeInformer(
  config,
  '/api/v1/pods',
  paging ? listPodsInPages : () => api.listPodForAllNamespaces(),
);
for (const verb of ['add', 'update']) nodeInformer.on(verb, putNode);
for (const [verb, type] of Object.entries({ add: 'ADDED', update: 'UPDATED', delete: 'DELETED' }))
  podInformer.on(verb, onPod(type));
// An informer stops at any error.
for (const informer of [nodeInformer, podInformer])
  informer.on('error', () => setTimeout(() => void informer.start(), 100));
await Promise.all([nodeInformer.start(), podInformer.start()]);

const schema = makeExecutableSchema({ typeDefs, resolvers });
const apollo = new ApolloServer({ schema });
await apollo.start();
const http = createServer(express().use('/graphql', express.json(), expressMiddleware(apollo)));
useServer({ schema }, new WebSocketServer({ server: http, path: '/graphql' }));
await once(http.listen(0, '127.0.0.1'), 'listening');
answerCalls({ ready: () => `http://127.0.0.1:${http.address().port}` });
