import type { Provider } from '../provider.js';
import { cloudModel, countedCards, firstLabel, offeredResources, wholeCards } from './counted.js';

const vendor = 'AMD';
/** Partitions are offered under the plain name, or under their scheme's, such as `cpx_nps4`. */
const resources = /^amd\.com\/(gpu|[a-z]px_nps\d)$/;

/** The ROCm device plugin. It does not say which partitions share a card, so each counts as one. */
export const amdPlugin: Provider = {
  vendor,
  onlyCounts: true,
  resources,

  readCards(node) {
    const label = (name: string): string | null => firstLabel(node, `amd.com/gpu.${name}`, `beta.amd.com/gpu.${name}`);
    const gib = Number(/^(\d{1,4})G$/.exec(label('vram') ?? '')?.[1]);
    const facts = {
      model: label('product-name')?.replaceAll('_', ' ') ?? cloudModel(node),
      memoryMiB: gib * 1024 || null,
      driverVersion: label('driver-version'),
    };
    const offers = offeredResources(node, resources).map((resource) => {
      const scheme = resource.replace(resources, '$1');
      // The label gives one size, which cannot be right for partitions of several schemes.
      return wholeCards(node, resource, scheme === 'gpu' ? facts : { ...facts, memoryMiB: null, mode: scheme });
    });
    return countedCards(node, vendor, offers);
  },
};
