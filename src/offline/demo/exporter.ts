import type { SimulatedCard } from './hardware.js';
import { cardsHeld, podObject, type SimulatedNode, type SimulatedPod } from './objects.js';

/** A simulated card, as an exporter on its node would see it. */
export interface ScrapedCard extends Readonly<Pick<SimulatedCard, 'index' | 'failedAt' | 'wornAt'>> {
  readonly uuid: string;
  /** One for each unit that is held, with the resources that its container asks for. */
  readonly holders: readonly { readonly podUid: string; readonly container: string; readonly resources: string[] }[];
}

/** The cards of each node. */
export function scrape(nodes: readonly SimulatedNode[], pods: readonly SimulatedPod[]): Map<string, ScrapedCard[]> {
  const units = pods.flatMap((pod) => {
    const [container] = podObject(pod).spec?.containers ?? [];
    const resources = Object.keys(container?.resources?.limits ?? {});
    const holder = { podUid: pod.uid, container: container?.name ?? '', resources };
    return cardsHeld(pod).map(({ card }) => ({ card, holder }));
  });
  return new Map(
    nodes.map(({ name, cards }) => [
      name,
      cards.map((card) => ({
        uuid: card.id,
        index: card.index,
        failedAt: card.failedAt,
        wornAt: card.wornAt,
        holders: units.filter((unit) => unit.card === card).map(({ holder }) => holder),
      })),
    ]),
  );
}
