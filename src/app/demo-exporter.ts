import { every, type Clock } from '../base/clock.js';
import type { UnitPool } from '../features/cards/model/card.js';
import type { ExportedCard } from '../features/cards/model/exported-card.js';
import type { CardError } from '../features/health/card-error.js';
import { xidOf } from '../features/health/xids.js';
import type { ScrapedCard } from '../offline/demo/exporter.js';
import type { CardSink, ClusterRecords, ErrorSink } from '../features/telemetry/telemetry.js';

/** As often as the simulation moves, since its jobs last only seconds. */
const SCRAPE_MS = 1_000;
const XID_CARD_LOST = 79;

/** Plays dcgm-exporter for one simulated cluster, until `stop`. */
export function startDemoExporter(
  scrape: () => ReadonlyMap<string, readonly ScrapedCard[]>,
  records: ClusterRecords,
  sink: CardSink & ErrorSink,
  clock: Clock,
): { refresh(): void; stop(): void } {
  function refresh(): void {
    for (const [nodeName, cards] of scrape()) {
      const node = records.node(nodeName);
      const pool = node?.hardware.pools.find(({ vendor }) => vendor === 'NVIDIA');
      sink.setCards(nodeName, pool ? cards.map((card) => exported(card, pool)) : null);
      if (node?.groups.some(({ vendor }) => vendor === 'NVIDIA')) sink.setCardErrors(nodeName, cards.flatMap(errorsOf));
    }
  }
  return { refresh, stop: every(clock, SCRAPE_MS, refresh) };
}

/** A repair restarts the machine, which clears the XID. */
function errorsOf({ uuid, index, failedAt, wornAt }: ScrapedCard): CardError[] {
  const card = { vendor: 'NVIDIA', uuid, index, live: true } as const;
  const errors: CardError[] = [];
  if (failedAt !== null) {
    const { event, advice } = xidOf(XID_CARD_LOST);
    const message = `XID ${XID_CARD_LOST}: ${event ?? ''}.`;
    errors.push({
      ...card,
      source: 'DCGM_FI_DEV_XID_ERRORS',
      verdict: 'xid',
      code: XID_CARD_LOST,
      message,
      advice,
      since: failedAt,
    });
  }
  if (wornAt !== null) {
    const [message, advice] = [
      "The card's memory could not be repaired.",
      'Drain the node, and have the card serviced.',
    ];
    errors.push({
      ...card,
      source: 'DCGM_FI_DEV_ROW_REMAP_FAILURE',
      verdict: 'fault',
      code: null,
      message,
      advice,
      since: wornAt,
    });
  }
  return errors;
}

function exported({ uuid, index, failedAt, holders }: ScrapedCard, { vendor, units }: UnitPool): ExportedCard {
  return {
    vendor,
    uuid,
    aliases: [`nvidia${index}`],
    index,
    sliced: units.some(({ profile }) => profile !== null),
    suspect: failedAt !== null,
    holders: holders.map(({ podUid, container, resources }) => ({
      podUid,
      container,
      profile: units.find(({ resource }) => resources.includes(resource))?.profile ?? null,
    })),
  };
}
