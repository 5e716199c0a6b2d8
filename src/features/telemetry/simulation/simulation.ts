import type { Clock } from '../../../base/clock.js';
import { own } from '../../../kube/objects.js';
import type { Device, Node } from '../../cards/model/node.js';
import type { Vendor } from '../../cards/model/card.js';
import type { Hold } from '../../cards/model/pod.js';
import { jobNameOf } from '../accounts.js';
import type { CardScope, ClusterRecords, ClusterTelemetry, Entry, Grid, Ledger, Measure } from '../telemetry.js';
import type { HoldPeak, Peak, Period, Sensors, Statement, Subject, Total, Values } from '../telemetry.js';
import { highest, HOUR_MS, instantsOf, merge, overCards, placedOver, sum, whileHeld } from '../values.js';
import { cardReading, holdReading, presence } from './curves.js';
import { SimulatedPast } from './past.js';
import { Timeline } from './timeline.js';

/** How often a window or a period is looked at. */
const PROBES = 120;
const DRIVER_VERSIONS: Partial<Record<Vendor, string>> = { NVIDIA: '570.133.20', CAMBRICON: 'v5.10.29', AMD: '6.10.5' };

/** Made-up figures for a made-up cluster, which agree with who holds its cards. */
export function simulateTelemetry(
  records: ClusterRecords,
  clock: Clock,
  teamLabel: string,
): ClusterTelemetry & { stop(): void } {
  const timeline = new Timeline(records, clock);
  return {
    sensors: new SimulatedSensors(timeline, clock),
    ledger: new SimulatedLedger(timeline, clock, teamLabel),
    past: new SimulatedPast(timeline, clock),
    stop: () => timeline.stop(),
  };
}

class SimulatedSensors implements Sensors {
  readonly identifying = null;

  constructor(
    private readonly timeline: Timeline,
    private readonly clock: Clock,
  ) {}

  read(subjects: readonly Subject[], measure: Measure, grid: Grid | null): Promise<(Values | null)[]> {
    this.timeline.record();
    const instants = grid ? instantsOf(grid) : [this.clock.now()];
    const ofCard = (device: Device): Values => this.ofCard(device, measure, instants);
    const valuesOf = (subject: Subject): Values | null => {
      if ('card' in subject) return subject.card.uuid === null ? null : ofCard(subject);
      if ('devices' in subject) return overCards(measure, subject.devices.map(ofCard));
      return whileHeld(subject, this.ofHold(subject, measure, instants), grid);
    };
    return Promise.resolve(subjects.map(valuesOf));
  }

  totals({ devices }: CardScope, measure: Measure, grid: Grid): Promise<Total[]> {
    this.timeline.record();
    const instants = instantsOf(grid);
    const counts = instants.map(() => 1);
    return Promise.resolve(devices.map((device) => ({ sums: this.ofCard(device, measure, instants), counts })));
  }

  peaks(nodes: readonly Node[], windowSeconds: number): Promise<Peak[]> {
    this.timeline.record();
    const [now, instants] = [this.clock.now(), this.probes(windowSeconds)];
    const peaks = nodes
      .flatMap(({ devices }) => devices)
      .flatMap((device) => {
        const holds = this.timeline.sceneAt(device.host.name, now)?.holdsByCard.get(device.id) ?? [];
        if (holds.length === 0) return [];
        const percent = highest(this.ofCard(device, 'UTILIZATION_PERCENT', instants).map((value) => value ?? 0));
        const pods = [...new Set(holds.map(({ pod }) => pod))];
        return {
          device,
          uuid: device.card.uuid,
          peakUtilizationPercent: percent,
          pods,
          heldSince: placedOver(pods, Math.min),
        };
      });
    return Promise.resolve(peaks);
  }

  holdPeaks(_: readonly Hold[], windowSeconds: number): Promise<(hold: Hold) => HoldPeak | null> {
    this.timeline.record();
    const instants = this.probes(windowSeconds);
    return Promise.resolve((hold) => {
      const values = this.ofHold(hold, 'UTILIZATION_PERCENT', instants).filter((value) => value !== null);
      // An exporter measures a MIG slice against the slice, and any other share against the card.
      const whole = hold.allocation.profile === null ? 1 : hold.allocation.cards;
      return values.length === 0 ? null : { percent: rounded(highest(values) / whole) ?? 0, isOwn: true };
    });
  }

  identityOf({ card }: Device): { uuid: null; driverVersion: string | null } {
    return { uuid: null, driverVersion: DRIVER_VERSIONS[card.vendor] ?? null };
  }

  private probes(windowSeconds: number): number[] {
    const [now, step] = [this.clock.now(), (windowSeconds * 1000) / PROBES];
    return instantsOf({ from: now - PROBES * step, step, count: PROBES }).concat(now);
  }

  private ofCard({ id, host }: Device, measure: Measure, instants: readonly number[]): Values {
    return instants.map((at) => {
      const scene = this.timeline.sceneAt(host.name, at);
      const device = scene?.node.devices.find((candidate) => candidate.id === id);
      return scene && device ? rounded(cardReading(measure, device, scene, at)) : null;
    });
  }

  private ofHold(hold: Hold, measure: Measure, instants: readonly number[]): Values {
    const { record } = hold.pod;
    const isSame = ({ pod, allocation }: Hold): boolean =>
      pod.record.uid === record.uid && allocation.key === hold.allocation.key;
    const scene = this.timeline.sceneAt(record.nodeName ?? '', this.clock.now());
    const device = scene?.node.devices.find(({ id }) => scene.holdsByCard.get(id)?.some(isSame));
    return instants.map((at) => (device ? rounded(holdReading(measure, hold, device, at)) : null));
  }
}

class SimulatedLedger implements Ledger {
  constructor(
    private readonly timeline: Timeline,
    private readonly clock: Clock,
    private readonly teamLabel: string,
  ) {}

  read(subjects: readonly (Device | Node)[], grid: Grid): Promise<(Values | null)[]> {
    this.timeline.record();
    const valuesOf = (subject: Device | Node): Values | null =>
      'devices' in subject ? this.allocated(subject.devices, grid) : subject.holds && this.allocated([subject], grid);
    return Promise.resolve(subjects.map(valuesOf));
  }

  total({ devices }: CardScope, grid: Grid): Promise<Values | null> {
    this.timeline.record();
    return Promise.resolve(this.allocated(devices, grid) ?? instantsOf(grid).map(() => 0));
  }

  hours({ from, to }: Period): Promise<Statement> {
    this.timeline.record();
    const step = (to - from) / PROBES;
    const moments = instantsOf({ from: from + step / 2, step, count: PROBES }).flatMap((at) =>
      this.timeline.nodeNames().map((name) => ({ at, scene: this.timeline.sceneAt(name, at) })),
    );
    const entriesOf = (cardsOf: (hold: Hold, device: Device, at: number) => number): Entry[] =>
      moments.flatMap(({ at, scene }) =>
        (scene?.node.devices ?? []).flatMap((device) =>
          (scene?.holdsByCard.get(device.id) ?? []).map((hold) => ({
            namespace: hold.pod.record.namespace,
            model: device.card.model,
            team: own(hold.pod.record.labels, this.teamLabel) ?? null,
            job: jobNameOf(hold.pod.jobId),
            hours: (cardsOf(hold, device, at) * (scene ? presence(hold, scene, at) : 0) * step) / HOUR_MS,
          })),
        ),
      );
    const entries = entriesOf(({ allocation }) => allocation.cards);
    // Here every holder's utilisation is of its whole card.
    const used = (): Entry[] =>
      entriesOf((hold, device, at) => (holdReading('UTILIZATION_PERCENT', hold, device, at) ?? 0) / 100);
    return Promise.resolve({
      entries,
      coverage: 1,
      warnings: [],
      use: () => Promise.resolve({ measured: entries, used: used() }),
    });
  }

  private allocated(devices: readonly Device[], grid: Grid): Values | null {
    const instants = instantsOf(grid);
    const ofCard = ({ id, host }: Device): Values =>
      instants.map((at) => {
        const scene = this.timeline.sceneAt(host.name, at);
        const holds = scene?.holdsByCard.get(id);
        if (!scene || !holds) return null;
        const held = sum(holds.map(({ allocation }) => allocation.cards));
        const present = sum(holds.map((hold) => hold.allocation.cards * presence(hold, scene, at)));
        // What the allocator charges can be less than the sum of the holds.
        const charged = scene.node.devices.find((device) => device.id === id && device.holds)?.allocated?.cards ?? held;
        return held === 0 ? 0 : (charged * present) / held;
      });
    return merge(devices.map(ofCard), sum);
  }
}

function rounded(value: number | null): number | null {
  return value && Math.round(value * 10) / 10;
}
