import type { Clock } from '../../base/clock.js';
import { TAINT_RULES } from '../../features/cards/kinds/dra.js';
import { projectTaintRule } from '../../features/cards/providers/dra/slices.js';
import { ApiError } from '../../kube/cluster-api.js';
import type { NodeOperator } from '../../kube/node-operator.js';
import type { ObjectOperator } from '../../kube/object-operator.js';
import type { RawObject } from '../../kube/objects.js';
import type { MemoryCluster } from '../memory-cluster.js';
import { deviceNameOf } from './dra-objects.js';
import type { Nodes } from './nodes.js';
import { podObject } from './objects.js';
import type { Workloads } from './workloads.js';

/** Makes the changes that mutations ask of a simulated cluster. Everyone may make them. */
export function simulatedOperator(api: MemoryCluster, nodes: Nodes, workloads: Workloads, clock: Clock): NodeOperator {
  return {
    objects: ruleOperator(api, nodes),
    patchNode: (name, patch, dryRun) =>
      answer(() => nodes.patch(nodes.named(name), patch, { by: 'user', now: clock.now(), dryRun })),
    podsOn: (name) => answer(() => workloads.podsOn(name).map(podObject)),
    daemonSetExists: () => Promise.resolve(false),
    mayEvict: () => Promise.resolve(true),
    evict: ({ metadata }, { dryRun }) =>
      answer(() => {
        if (!dryRun) workloads.evict(metadata.uid, clock.now());
      }),
  };
}

/** Keeps DeviceTaintRules, which are the only objects that mutations make. */
function ruleOperator(api: MemoryCluster, nodes: Nodes): ObjectOperator {
  const rules = new Map<string, RawObject>();
  let made = 0;
  if (nodes.all.some(({ hardware }) => hardware?.draProductName)) api.serve(TAINT_RULES);

  function setCordoned(rule: RawObject, cordoned: boolean): void {
    const { pool, device } = projectTaintRule(rule);
    const card = nodes.named(pool ?? '').cards.find((candidate) => deviceNameOf(candidate) === device);
    if (card) card.cordoned = cordoned;
  }

  function store(rule: RawObject, dryRun: boolean): RawObject {
    if (dryRun) return rule;
    rules.set(rule.metadata.name, rule);
    api.put(TAINT_RULES, rule);
    setCordoned(rule, true);
    return rule;
  }

  return {
    resourcesAt: (apiPath) => api.resourcesAt(apiPath),
    may: () => Promise.resolve(true),
    get: (_, name) => answer(() => rules.get(name) ?? null),
    create: (_, rule, dryRun) =>
      answer(() => {
        if (rules.has(rule.metadata.name)) return null;
        return store({ ...rule, metadata: { ...rule.metadata, uid: `rule-${++made}` } }, dryRun);
      }),
    annotate: (_, name, more, dryRun) =>
      answer(() => {
        const rule = rules.get(name);
        if (!rule) throw new ApiError('not-found', `Cannot patch devicetaintrules: there is no ${name}.`);
        const annotations = { ...rule.metadata.annotations, ...more };
        return store({ ...rule, metadata: { ...rule.metadata, annotations } }, dryRun);
      }),
    delete: (_, rule, dryRun) =>
      answer(() => {
        if (dryRun || !rules.delete(rule.metadata.name)) return;
        api.delete(TAINT_RULES, rule);
        setCordoned(rule, false);
      }),
  };
}

/** What `compute` throws is a rejection, as from a server. */
function answer<T>(compute: () => T): Promise<T> {
  return new Promise((resolve) => resolve(compute()));
}
