import { matchesSelector } from '../../kube/selector.js';
import type { Budget } from '../../query/budget.js';
import type { Table, Tables } from '../../store/kind.js';
import { isFinished, type PodRecord } from '../cards/model/pod.js';
import { DISRUPTION_BUDGETS, type DisruptionBudget } from './drain-kinds.js';

/** Why the API server would not evict a pod. Waiting can mend the first outcome, and never the second. */
export interface Objection {
  readonly outcome: 'REFUSED_BY_BUDGET' | 'FAILED';
  /** It names budgets of the pod's namespace. */
  readonly message: string;
}

/**
 * What one cluster's disruption budgets allow one plan, by the rules of the Eviction API. A budget's allowance is used
 * up by the pods that the plan evicts.
 */
export class Disruptions {
  /** For a plan's `unchecked`. Where budgets are not known, every eviction is allowed. */
  readonly unchecked: readonly string[];
  private readonly table: Table<DisruptionBudget>;
  private readonly byNamespace = new Map<string, DisruptionBudget[]>();
  private readonly used = new Map<DisruptionBudget, number>();

  constructor(
    tables: Tables,
    private readonly cost: Pick<Budget, 'charge'>,
  ) {
    this.table = tables.of(DISRUPTION_BUDGETS);
    this.unchecked = this.table.status === 'read' ? [] : ['disruption budgets'];
  }

  /** Null if the pod may be evicted after those that `evict` has taken. It uses nothing up. */
  objectionTo(pod: PodRecord): Objection | null {
    return this.objectionOf(this.guarding(pod));
  }

  /** The same, and a pod that may be evicted uses up its part of the allowance. */
  evict(pod: PodRecord): Objection | null {
    const budgets = this.guarding(pod);
    const objection = this.objectionOf(budgets);
    if (!objection) this.use(budgets, 1);
    return objection;
  }

  /** Undoes an `evict` that was allowed. */
  restore(pod: PodRecord): void {
    this.use(this.guarding(pod), -1);
  }

  private use([budget]: readonly DisruptionBudget[], count: number): void {
    if (budget) this.used.set(budget, (this.used.get(budget) ?? 0) + count);
  }

  private objectionOf([budget, second]: readonly DisruptionBudget[]): Objection | null {
    if (!budget) return null;
    if (second) {
      const message = `Kubernetes evicts no pod that has several disruption budgets, and it has ${budget.name} and ${second.name}.`;
      return { outcome: 'FAILED', message };
    }
    const { name, allowed } = budget;
    if ((this.used.get(budget) ?? 0) < allowed) return null;
    const message =
      allowed === 0
        ? `The disruption budget ${name} allows no eviction at present.`
        : `The disruption budget ${name} allows ${allowed} at a time, so it waits until others have been replaced.`;
    return { outcome: 'REFUSED_BY_BUDGET', message };
  }

  /** The budgets that have a say in a pod's eviction. */
  private guarding(pod: PodRecord): readonly DisruptionBudget[] {
    if (pod.terminating || pod.phase === 'PENDING' || isFinished(pod)) return [];
    const budgets = this.budgetsIn(pod.namespace).filter(({ selector }) => {
      this.cost.charge(1 + (selector?.length ?? 0));
      return selector && matchesSelector(selector, pod.labels);
    });
    return budgets.length === 1 && budgets[0]?.releasesUnready && !pod.common.ready ? [] : budgets;
  }

  /** Read once, so that a plan that pauses counts against one version of each budget. */
  private budgetsIn(namespace: string): readonly DisruptionBudget[] {
    let budgets = this.byNamespace.get(namespace);
    if (!budgets) {
      const names = this.unchecked.length > 0 ? [] : [...(this.table.byNamespace.get(namespace)?.keys() ?? [])];
      budgets = names.sort().flatMap((name) => this.table.named(name, namespace) ?? []);
      this.byNamespace.set(namespace, budgets);
    }
    return budgets;
  }
}
