import { capacityOf, MAX_CARDS_PER_NODE, type Provider } from '../provider.js';
import { countedCards, firstLabel, numberLabel, offeredResources, wholeCards } from './counted.js';

const vendor = 'INTEL';

/** Intel's GPU plugin, whose `monitoring` resources are no cards, and the Gaudi plugin. */
export const intelPlugin: Provider = {
  vendor,
  onlyCounts: true,
  resources: /^(gpu\.intel\.com\/(i915|xe)|habana\.ai\/gaudi)$/,

  readCards(node) {
    const offered = offeredResources(node, /^gpu\.intel\.com\/(i915|xe)$/);
    // The capacity is multiplied by the plugin's sharing factor, which shows only against the count label.
    const units = offered.reduce((sum, resource) => sum + capacityOf(node, resource), 0);
    const factor = units / (numberLabel(node, 'gpu.intel.com/device.count', MAX_CARDS_PER_NODE) ?? units);
    const replicas = Number.isInteger(factor) ? factor : 1;
    const facts = {
      model: firstLabel(node, 'gpu.intel.com/product')?.replaceAll('_', ' ') ?? null,
      mode: replicas > 1 ? 'time-slicing' : null,
    };
    return countedCards(node, vendor, [
      ...offered.map((resource) => wholeCards(node, resource, facts, replicas)),
      wholeCards(node, 'habana.ai/gaudi', { model: 'Gaudi' }),
    ]);
  },
};
