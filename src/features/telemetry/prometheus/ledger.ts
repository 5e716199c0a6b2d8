import type { Device, Node } from '../../cards/model/node.js';
import { VENDORS } from '../../cards/model/card.js';
import { OWN_METRICS } from '../accounts.js';
import type { CardScope, Grid, Ledger, Period, Statement, StatementScope, Values, Warn } from '../telemetry.js';
import { merge, sum } from '../values.js';
import { ownSeries, type OwnSource, type Replicas } from './own-series.js';
import { aggregate, anyOf, firstOf } from './promql.js';
import { RECORDED_ALLOCATIONS } from './recorded-totals.js';
import { statementOf } from './statement.js';
import { queryTotal } from './totals.js';

/** Reads back what the gateway's replicas exported. Their figures are averaged, which counts them once. */
export class PrometheusLedger implements Ledger {
  constructor(private readonly options: OwnSource) {}

  async read(subjects: readonly (Device | Node)[], grid: Grid, warn: Warn): Promise<(Values | null)[]> {
    const all = await this.replicasOver(grid, warn);
    const find = async (metric: string, label: string, names: string[]): Promise<Map<unknown, Values>> => {
      if (names.length === 0) return new Map();
      const query = perReplica(all, ({ select }) =>
        aggregate('sum', [label], select(metric, [`${label}=~${anyOf(names)}`])),
      );
      return new Map(
        (await this.options.client.query(query, grid)).map(({ labels, values }) => [labels[label], values]),
      );
    };
    const nodeNames = subjects.flatMap((subject) => ('devices' in subject ? subject.record.name : []));
    const deviceIds = subjects.flatMap((subject) => ('card' in subject ? subject.id : []));
    const [nodes, devices] = await Promise.all([
      find(OWN_METRICS.byNode, 'gpu_node', nodeNames),
      find(OWN_METRICS.byDevice, 'gpu_device', deviceIds),
    ]);
    return subjects.map(
      (subject) => ('card' in subject ? devices.get(subject.id) : nodes.get(subject.record.name)) ?? null,
    );
  }

  async total({ devices, everyNode, vendors, isOfKind }: CardScope, grid: Grid, warn: Warn): Promise<Values | null> {
    const nodes = everyNode ? null : devices.map(({ host }) => host.name);
    const conditions = Object.entries({ gpu_node: nodes, gpu_vendor: vendors }).flatMap(([label, names]) =>
      names ? `${label}=~${anyOf(names)}` : [],
    );
    // Models are matched here, since the past can have spellings that no node has today.
    const byKind = ({ select }: Replicas, metric: string): string =>
      `(${aggregate('sum', isOfKind ? ['gpu_vendor', 'gpu_model'] : [], select(metric, conditions))} or vector(0))`;
    const recorded = (replicas: Replicas): string =>
      `${byKind(replicas, RECORDED_ALLOCATIONS)} / scalar(count(count without (gpu_vendor,gpu_model) (${replicas.select(RECORDED_ALLOCATIONS)})))`;
    const all = await this.replicasOver(grid, warn);
    const [only] = all.length === 1 && everyNode ? all : [];
    const query = {
      raw: perReplica(all, (replicas) => byKind(replicas, OWN_METRICS.byNode)),
      recorded: only ? recorded(only) : null,
    };
    const answer = await queryTotal(this.options.client, query, grid, devices.length);
    const wanted = answer.filter(({ labels: { gpu_vendor: name, gpu_model: model = null } }) => {
      const vendor = VENDORS.find((candidate) => candidate === name) ?? 'OTHER';
      return name === undefined || isOfKind?.({ vendor, model });
    });
    return merge(
      wanted.map(({ values }) => values),
      sum,
    );
  }

  hours(period: Period, scope: StatementScope): Promise<Statement> {
    return statementOf(this.options, period, scope);
  }

  private async replicasOver({ from, step, count }: Grid, warn: Warn): Promise<readonly Replicas[]> {
    const { replicas, warnings } = await ownSeries(this.options, { from, to: from + (count - 1) * step });
    for (const sentence of warnings) warn(sentence);
    return replicas;
  }
}

/** Has no value while no replica knew the cluster: the comparison drops NaN. */
function perReplica(all: readonly Replicas[], totalOf: (replicas: Replicas) => string): string {
  return firstOf(all.map((replicas) => `(${totalOf(replicas)} / scalar(${replicas.count()}) >= 0)`));
}
