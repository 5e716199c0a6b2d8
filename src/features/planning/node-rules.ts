import { matchesSelector, type Requirement, type Selector } from '../../kube/selector.js';
import { isToleratedByDefault, type NodeRequirement, type NodeTerm, type Toleration } from '../cards/model/needs.js';
import type { Labels, NodeRecord, Taint } from '../cards/model/node-record.js';

const CORDON: Taint = { key: 'node.kubernetes.io/unschedulable', value: null, effect: 'NoSchedule' };
const INTEGER = /^[+-]?\d{1,19}$/;

/** One way to meet a pod's node affinity. */
export interface Term {
  readonly labels: Selector;
  readonly fields: Selector;
}

type Standing = Pick<NodeRecord, 'ready' | 'schedulable' | 'taints'>;

/** Which nodes a pod may run on, whatever room they have. */
export class NodeRules {
  /** A node has to match one of these. Null when the pod requires none. */
  readonly terms: readonly Term[] | null;
  private readonly passesCordon: boolean;
  private readonly comparisons: number;

  constructor(
    readonly selector: Selector,
    private readonly affinity: readonly NodeTerm[] | null,
    private readonly tolerations: readonly Toleration[],
  ) {
    const terms = affinity?.filter(isFilled);
    this.terms =
      terms?.map(({ labels, fields }) => ({ labels: labels.map(compile), fields: fields.map(compile) })) ?? null;
    this.passesCordon = this.tolerates(CORDON);
    this.comparisons = [...selector, ...(this.terms ?? []).flatMap(({ labels, fields }) => [...labels, ...fields])]
      // Comparing a value is far less work than looking up a label.
      .reduce((sum, requirement) => sum + 1 + ('values' in requirement ? requirement.values.length >> 3 : 0), 0);
  }

  /** The rules of a pod that must also have all the labels of one of `choices`, if there are any, and that tolerates more. */
  narrowedTo(choices: readonly Labels[], tolerations: readonly Toleration[]): NodeRules {
    const added = choices.map((labels) =>
      Object.entries(labels).map(([key, value]) => ({ key, operator: 'In', values: [value] })),
    );
    const terms = this.affinity?.filter(isFilled) ?? [{ labels: [], fields: [] }];
    const affinity =
      added.length === 0 || added.some(({ length }) => length === 0)
        ? this.affinity
        : terms.flatMap(({ labels, fields }) => added.map((more) => ({ labels: [...labels, ...more], fields })));
    return new NodeRules(this.selector, affinity, [...this.tolerations, ...tolerations]);
  }

  /** What `obstacleOn` costs, in the budget's units. */
  costOn(node: NodeRecord): number {
    return this.comparisons + this.taintCostOn(node);
  }

  /** What `obstacleIfSelected` costs. */
  taintCostOn({ taints }: Standing): number {
    return taints.length * (1 + this.tolerations.length);
  }

  obstacleOn(node: NodeRecord): 'NODE_NOT_READY' | 'NODE_CORDONED' | 'NODE_SELECTOR' | 'TAINT' | null {
    const obstacle = this.obstacleIfSelected(node);
    return (obstacle === null || obstacle === 'TAINT') && !this.selects(node) ? 'NODE_SELECTOR' : obstacle;
  }

  obstacleIfSelected({ ready, schedulable, taints }: Standing): 'NODE_NOT_READY' | 'NODE_CORDONED' | 'TAINT' | null {
    if (!ready) return 'NODE_NOT_READY';
    if (!schedulable && !this.passesCordon) return 'NODE_CORDONED';
    return taints.some(this.bars) ? 'TAINT' : null;
  }

  selects({ name, labels }: NodeRecord): boolean {
    return (
      matchesSelector(this.selector, labels) &&
      (this.terms?.some(
        (term) => matchesSelector(term.labels, labels) && matchesSelector(term.fields, { 'metadata.name': name }),
      ) ??
        true)
    );
  }

  barringTaints({ taints }: NodeRecord): Taint[] {
    return taints.filter(this.bars);
  }

  readonly bars = (taint: Taint): boolean =>
    (taint.effect === 'NoSchedule' || taint.effect === 'NoExecute') &&
    !isToleratedByDefault(taint) &&
    !this.tolerates(taint);

  private tolerates(taint: Taint): boolean {
    return this.tolerations.some(
      (toleration) =>
        (toleration.effect === '' || toleration.effect === taint.effect) &&
        (toleration.key === '' || toleration.key === taint.key) &&
        acceptsValue(toleration, taint.value ?? ''),
    );
  }
}

export function isInteger(text: string): boolean {
  return INTEGER.test(text);
}

/** An empty term matches no node. */
function isFilled({ labels, fields }: NodeTerm): boolean {
  return labels.length + fields.length > 0;
}

function acceptsValue({ operator, value }: Toleration, actual: string): boolean {
  if (operator === 'Exists') return true;
  if (operator === 'Equal') return value === actual;
  if (!isInteger(value) || !isInteger(actual)) return false;
  return operator === 'Gt' ? BigInt(actual) > BigInt(value) : operator === 'Lt' && BigInt(actual) < BigInt(value);
}

/** A requirement that Kubernetes could not read matches nothing. */
export function compile({ key, operator, values }: NodeRequirement): Requirement {
  const [bound = ''] = values;
  if (operator === 'Exists') return { key, operator: 'exists' };
  if (operator === 'DoesNotExist') return { key, operator: 'absent' };
  if (operator === 'NotIn') return { key, operator: 'notin', values };
  if ((operator === 'Gt' || operator === 'Lt') && values.length === 1 && isInteger(bound))
    return { key, operator: operator === 'Gt' ? '>' : '<', bound: BigInt(bound) };
  return { key, operator: 'in', values: operator === 'In' ? values : [] };
}
