import type { RawObject } from '../../kube/objects.js';
import { matchesSelector, selectorIn } from '../../kube/selector.js';
import { keep } from '../../store/shape.js';
import { cardsPerUnit } from '../cards/providers/asks.js';
import { amountsOf } from '../jobs/kinds/reading.js';
import type { Scope, Submission } from '../jobs/model/job.js';
import { amountIn } from '../jobs/model/records.js';
import { claimedVendorOf } from './accelerators.js';
import { least } from './ceilings.js';
import { headroomOf, inUnits, type Branch, type Limit, type QueueRecord, type Quota, type ScopeRule } from './model.js';
import { queueKind } from './queue-kind.js';

interface RawQuota extends RawObject {
  spec?: {
    hard?: unknown;
    scopes?: string[];
    scopeSelector?: { matchExpressions?: { scopeName?: string; operator?: string; values?: string[] }[] };
  };
  status?: { used?: unknown };
}

export const RESOURCE_QUOTAS = queueKind({
  system: 'RESOURCE_QUOTA',
  group: '',
  kind: 'ResourceQuota',
  plural: 'resourcequotas',
  versions: ['v1'],
  namespaced: true,
  without: 'ResourceQuotas are not listed, and a job that one refuses waits for no known reason.',
  shape: { spec: keep('hard', 'scopes', 'scopeSelector'), status: keep('used') },
  read({ spec, status }: RawQuota, { report, isAccelerator }) {
    const used = amountsOf(status?.used, 'what is used', report);
    const [limits, idle]: [Limit[], string[]] = [[], []];
    for (const [key, hard] of Object.entries(amountsOf(spec?.hard, 'its limits', report)).sort()) {
      const [, prefix, resource = key] = /^(requests|limits)\.(.+)$/.exec(key) ?? [];
      const row = { resource, flavor: null, isAccelerator: isAccelerator(resource), nominal: hard, ceiling: hard };
      const isCounted = prefix === undefined ? /^(cpu|memory|pods)$|\/devices$/.test(key) : prefix === 'requests';
      if (isCounted) {
        // Only what is shown is added up for want of a status.
        if (row.isAccelerator || amountIn(used, key) !== null) limits.push({ ...row, used: amountIn(used, key) });
      } else if (row.isAccelerator && !key.startsWith('count/')) {
        if (prefix === 'limits' && cardsPerUnit(resource) === null)
          limits.push({ ...row, used: null, isGranted: true });
        else idle.push(`${key} has no effect: only requests.${resource} is enforced.`);
      }
    }
    // Some clouds limit the number of pods in every namespace, far above any use.
    if (idle.length === 0 && limits.every(({ resource }) => resource === 'pods' || resource === 'storage')) return null;
    return { parentId: null, stopped: null, note: idle.join(' ') || null, limits, scopes: scopesOf(spec) };
  },
});

function scopesOf({ scopes, scopeSelector }: RawQuota['spec'] = {}): ScopeRule[] {
  const plain = (scopes ?? []).map((scopeName) => ({ scopeName, operator: 'Exists', values: [] }));
  return [...plain, ...(scopeSelector?.matchExpressions ?? [])].map(({ scopeName = '', operator, values }) => ({
    name: scopeName,
    selector: selectorIn({ matchExpressions: [{ key: scopeName, operator, values }] }),
  }));
}

/** The limits of a quota that a pod is held to. HAMi pays no heed to scopes. */
export function limitsOn({ limits, scopes = [] }: QueueRecord, scope: Scope): readonly Limit[] {
  const facts = {
    [scope.hasDeadline ? 'Terminating' : 'NotTerminating']: '',
    [scope.bestEffort ? 'BestEffort' : 'NotBestEffort']: '',
    ...(scope.priorityClass !== null && { PriorityClass: scope.priorityClass }),
  };
  return scopes.every(({ selector }) => matchesSelector(selector, facts))
    ? limits
    : limits.filter((it) => it.isGranted);
}

/** Whether one of a ResourceQuota's rows is among some of its limits. */
export function isAmong(limits: readonly Limit[], { resource, isGranted }: Quota): boolean {
  return limits.some((it) => it.resource === resource && !it.isGranted === !isGranted);
}

/** Whether a limit is on cards that a job asks for. HAMi grants memory and compute to a pod that names only its cards. */
export function limitsCardsOf(
  { resource, isAccelerator, isGranted }: Limit | Quota,
  { resources }: Pick<Submission, 'resources'>,
): boolean {
  if (!isAccelerator) return false;
  const domain = resource.slice(0, resource.indexOf('/') + 1);
  if (isGranted) return resources.some((name) => name.startsWith(domain));
  return resources.includes(resource) || resources.includes(claimedVendorOf(resource) ?? resource);
}

/** A quota with what is left under it alone, so that the one to be named in a refusal is the one that refuses. */
export function byItself(quota: Quota): Quota {
  return { ...quota, ...headroomOf((quota.nominal ?? 0) - quota.used, quota.nominal) };
}

/** Those of one namespace. Every one applies, so what is left under each is no more than under any that has no scopes. */
export function resourceQuotas(
  branches: readonly Branch[],
  addUp: (quota: QueueRecord, limit: Limit) => number,
): Map<Branch, Quota[]> {
  const own = branches.map((branch) => {
    const { record } = branch;
    const rows = (record?.limits ?? []).map((limit): Quota => {
      const { resource, flavor, isAccelerator, isGranted = false } = limit;
      const [hard, used] = [limit.nominal ?? 0, limit.used ?? addUp(record as QueueRecord, limit)];
      const nominal = inUnits(hard);
      return {
        resource,
        flavor,
        isAccelerator,
        isGranted,
        nominal,
        limit: nominal,
        used: inUnits(used),
        borrowed: null,
        ...headroomOf(inUnits(hard - used), nominal),
      };
    });
    return { branch, rows };
  });
  const general = own.flatMap(({ branch, rows }) =>
    rows.filter((it) => it.isGranted || !branch.record?.scopes?.length),
  );
  const narrowed = (quota: Quota): Quota =>
    general
      .filter(({ resource, isGranted }) => resource === quota.resource && isGranted === quota.isGranted)
      .reduce((tightest, other) => ({ ...tightest, ...least(tightest, other) }), quota);
  return new Map(own.map(({ branch, rows }) => [branch, rows.map(narrowed)]));
}
