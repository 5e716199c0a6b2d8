import type { Clock } from '../../../base/clock.js';
import { groupBy } from '../../../base/values.js';
import type { NodePast, Past, Stay } from '../past/past.js';
import { joined } from '../past/spans.js';
import type { Period } from '../telemetry.js';
import { isJob, type Timeline } from './timeline.js';

/** Who was on the simulated nodes. As in the charts, the services of the first scene were always there. */
export class SimulatedPast implements Past {
  constructor(
    private readonly timeline: Timeline,
    private readonly clock: Clock,
  ) {}

  of(nodeName: string, period: Period): Promise<NodePast> {
    this.timeline.record();
    const scenes = this.timeline.scenesOf(nodeName);
    const sightings = scenes.flatMap(({ at, holdsByCard }, position) => {
      const pods = new Set([...holdsByCard.values()].flat().map(({ pod }) => pod));
      return [...pods].map((pod) => {
        const start = isJob(pod) ? Math.min(at, pod.record.scheduledAt ?? at) : -Infinity;
        return { pod, from: position === 0 ? start : at, to: scenes[position + 1]?.at ?? this.clock.now() };
      });
    });
    const stays = [...groupBy(sightings, ({ pod }) => pod.record.uid).values()]
      .flatMap((ofPod) => joined(ofPod))
      .map(({ from, to, parts: [{ pod }] }): Stay => {
        const { namespace, name } = pod.record;
        return { namespace, kind: 'Pod', name, from, to, cards: pod.cards };
      });
    return Promise.resolve({ stays, watched: scenes.length > 0 ? [period] : [], mayBeBlind: false });
  }
}
