import type { Device } from '../../cards/model/node.js';
import type { Hold } from '../../cards/model/pod.js';
import type { Measure } from '../telemetry.js';
import { sum } from '../values.js';
import { isJob, type Scene } from './timeline.js';

// Every figure is a smooth function of time and of who holds what, so it needs no storage and never flickers.

const MINUTE_MS = 60_000;
const DAY_MS = 1440 * MINUTE_MS;
const UNKNOWN_MEMORY_MIB = 32_768;
/** Of the cards that services hold, the part that they leave idle. */
const FORGOTTEN_PART = 0.2;
/** NVIDIA's "fallen off the bus". */
const XID_CARD_LOST = 79;

/** From 0 to 1, and always the same for one text. */
function chance(text: string): number {
  let hash = 0x811c9dc5;
  for (let i = 0; i < text.length; i++) hash = Math.imul(hash ^ text.charCodeAt(i), 0x01000193);
  return (Math.imul(hash ^ (hash >>> 15), 0x2c1b3c6d) >>> 0) / 2 ** 32;
}

/** From -1 to 1. `seed` sets the phase, and stretches the period so that no two curves keep step. */
function wave(seed: number, at: number, periodMs: number): number {
  return Math.sin(2 * Math.PI * (at / (periodMs * (1 + seed / 2)) + seed));
}

/** Before the demo started, services were always there, and jobs like the first ones came and went. */
export function presence({ pod }: Hold, scene: Scene, at: number): number {
  if (at >= scene.at || !isJob(pod)) return 1;
  return Math.cos((scene.at - at) / ((12 + 20 * chance(pod.record.uid)) * MINUTE_MS)) ** 2;
}

export function holdReading(measure: Measure, hold: Hold, { id, card }: Device, at: number): number | null {
  const { pod, allocation } = hold;
  const seed = chance(pod.record.uid);
  if (measure === 'MEMORY_USED_MIB') {
    const held = allocation.memoryMiB ?? allocation.cards * (card.memoryMiB ?? UNKNOWN_MEMORY_MIB);
    return held * (0.6 + 0.3 * seed + 0.04 * wave(seed, at, 25 * MINUTE_MS));
  }
  if (measure !== 'UTILIZATION_PERCENT') return null;
  const ripple = wave(chance(id), at, 6 * MINUTE_MS);
  if (!isJob(pod) && chance(id) < FORGOTTEN_PART) return allocation.cards * (1 + ripple);
  const swell = 11 * wave(seed, at, 35 * MINUTE_MS) + 8 * Math.sin((2 * Math.PI * at) / DAY_MS);
  return allocation.cards * (55 + 20 * seed + swell + 4 * ripple);
}

export function cardReading(measure: Measure, device: Device, scene: Scene, at: number): number | null {
  const { id, card } = device;
  const overHolds = (part: Measure): number =>
    sum(
      (scene.holdsByCard.get(id) ?? []).map(
        (hold) => presence(hold, scene, at) * (holdReading(part, hold, device, at) ?? 0),
      ),
    );
  if (measure === 'LAST_ERROR_CODE')
    return card.vendor === 'NVIDIA' ? (card.healthy === false && !card.missing ? XID_CARD_LOST : 0) : null;
  if (measure === 'MEMORY_USED_MIB') return Math.min(overHolds(measure), card.memoryMiB ?? Infinity);
  const load = Math.min(overHolds('UTILIZATION_PERCENT') / 100, 1);
  if (measure === 'UTILIZATION_PERCENT') return 100 * load;
  const seed = chance(id);
  if (measure === 'TEMPERATURE_CELSIUS') return 30 + 6 * seed + 44 * load + wave(seed, at, 20 * MINUTE_MS);
  // Larger cards draw more: about 200 W with 24 GiB, and 550 W with 80.
  const ratedWatts = Math.min(50 + (card.memoryMiB ?? UNKNOWN_MEMORY_MIB) / 160, 750);
  return ratedWatts * (0.12 + 0.02 * seed + 0.84 * load);
}
