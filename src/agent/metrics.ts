import { Counter, Registry } from 'prom-client';
import { SOURCES, type Failures } from './node-state.js';

export type Outcome = 'ok' | 'error' | 'denied';

export type CountCall = (method: string, outcome: Outcome) => void;

export class AgentMetrics {
  readonly registry = new Registry();
  private readonly calls = this.counter('calls', 'GraphQL and gRPC calls served.', ['method', 'outcome']);
  private readonly rounds = this.counter('reconciles', 'Rounds of reconciliation.', []);
  private readonly failures = this.counter('reconcile_failures', 'Rounds that could not read a source.', ['source']);

  readonly countCall: CountCall = (method, outcome) => this.calls.inc({ method, outcome });

  /** Every source has a series from the first round on, so that its first failure shows as an increase. */
  countRound(failures: Failures): void {
    this.rounds.inc();
    for (const source of SOURCES) this.failures.inc({ source }, Number(failures[source] !== null));
  }

  private counter(name: string, help: string, labelNames: string[]): Counter {
    return new Counter({ name: `gpugraph_agent_${name}_total`, help, labelNames, registers: [this.registry] });
  }
}
