// What is left to each queue of a cohort tree, by Kueue's own arithmetic.
import { headroomOf, inUnits, type Branch, type Limit, type Quota } from '../model.js';

/** One flavor and resource of a ClusterQueue or a cohort, in thousandths. */
interface Account {
  readonly own: Limit | undefined;
  /** Any limit of this flavor and resource at or below it. */
  readonly sample: Limit;
  /** With all of its children's. */
  nominal: number;
  used: number;
  /** With only what its children lend, and what they use beyond what they keep. */
  quota: number;
  usage: number;
}

type Accounts = Map<string, Account>;

/** `isKnown` is false when cohorts' objects, which can add quota and limits, cannot be read. */
export function kueueQuotas(root: Branch, isKnown: boolean): Map<Branch, Quota[]> {
  const accounts = new Map<Branch, Accounts>();
  const quotas = new Map<Branch, Quota[]>();

  function addUp(branch: Branch): Accounts {
    const own: Accounts = new Map();
    for (const limit of branch.record?.limits ?? []) {
      const [nominal, used] = [limit.nominal ?? 0, limit.used ?? 0];
      own.set(keyOf(limit), { own: limit, sample: limit, nominal, used, quota: nominal, usage: used });
    }
    for (const child of branch.children.filter(({ kind }) => kind !== 'LocalQueue')) {
      for (const [key, part] of addUp(child)) {
        const sum = own.get(key) ?? { own: undefined, sample: part.sample, nominal: 0, used: 0, quota: 0, usage: 0 };
        own.set(key, sum);
        sum.nominal += part.nominal;
        sum.used += part.used;
        sum.quota += part.quota - keptBy(part);
        sum.usage += Math.max(0, part.usage - keptBy(part));
      }
    }
    accounts.set(branch, own);
    return own;
  }

  /** It can be negative. With `idle`, nothing is in use. */
  function leftTo(branch: Branch, key: string, idle: boolean): number {
    const account = accounts.get(branch)?.get(key);
    if (!account) return 0;
    const usage = idle ? 0 : account.usage;
    if (!branch.parent) return account.quota - usage;
    const kept = keptBy(account);
    const cap = account.quota - kept - Math.max(0, usage - kept) + (account.own?.ceiling ?? Infinity);
    return Math.max(0, kept - usage) + Math.min(cap, leftTo(branch.parent, key, idle));
  }

  function quotaOf(branch: Branch, key: string, { own, sample, nominal, used }: Account): Quota {
    const isAlone = !branch.parent && branch.kind === 'ClusterQueue';
    const left = (idle: boolean): number | null => (isKnown || isAlone ? inUnits(leftTo(branch, key, idle)) : null);
    return {
      resource: sample.resource,
      flavor: sample.flavor,
      isAccelerator: sample.isAccelerator,
      nominal: inUnits(nominal),
      limit: inUnits(isAlone ? nominal : nominal + (own?.ceiling ?? Infinity)),
      used: inUnits(used),
      borrowed: inUnits(Math.max(0, used - nominal)),
      ...headroomOf(left(false), left(true)),
    };
  }

  function shareOut(branch: Branch): void {
    quotas.set(
      branch,
      branch.kind === 'LocalQueue'
        ? localQuotas(branch, branch.parent && quotas.get(branch.parent))
        : [...(accounts.get(branch) ?? [])].map(([key, account]) => quotaOf(branch, key, account)),
    );
    branch.children.forEach(shareOut);
  }

  addUp(root);
  shareOut(root);
  return quotas;
}

/** A LocalQueue has totals only. What is left to it is what is left to its ClusterQueue. */
function localQuotas({ record }: Branch, above: readonly Quota[] | null | undefined): Quota[] {
  const own = new Map(record?.limits.map((limit) => [keyOf(limit), limit]));
  const rows = above ?? [...own.values()].map((limit) => ({ ...limit, ...headroomOf(null, null) }));
  return rows.map(({ resource, flavor, isAccelerator, available, potential, excess }) => ({
    resource,
    flavor,
    isAccelerator,
    nominal: null,
    limit: null,
    used: inUnits(own.get(keyOf({ resource, flavor }))?.used ?? 0),
    borrowed: null,
    available,
    potential,
    excess,
  }));
}

/** What it does not lend. Without a limit it lends all. */
function keptBy({ own, quota }: Account): number {
  return Math.max(0, quota - (own?.lendingLimit ?? Infinity));
}

function keyOf({ flavor, resource }: Pick<Limit, 'flavor' | 'resource'>): string {
  return `${flavor ?? ''} ${resource}`;
}
