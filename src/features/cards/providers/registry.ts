import { VENDORS, type Vendor } from '../model/card.js';
import { classAskedBy, vendorOfClass } from './dra/drivers.js';
import { hamiAmd } from './hami/amd.js';
import { hamiAscend } from './hami/ascend.js';
import { hamiCambricon } from './hami/cambricon.js';
import { hamiEnflame } from './hami/enflame.js';
import { hamiHygon } from './hami/hygon.js';
import { hamiIluvatar } from './hami/iluvatar.js';
import { hamiKunlun } from './hami/kunlun.js';
import { hamiMetax } from './hami/metax.js';
import { hamiMthreads } from './hami/mthreads.js';
import { hamiNvidia } from './hami/nvidia.js';
import { amdPlugin } from './plugins/amd.js';
import { ascendPlugin } from './plugins/ascend.js';
import { intelPlugin } from './plugins/intel.js';
import { neuronPlugin } from './plugins/neuron.js';
import { nvidiaPlugin } from './plugins/nvidia.js';
import { wholeCardPlugins } from './plugins/whole.js';
import type { Provider, ProviderSettings } from './provider.js';
import { volcano } from './volcano.js';

/**
 * DRA's drivers are in dra/drivers.ts. Any other allocator is one file, listed here. To add one:
 *
 * 1. Start from the nearest provider. For a device plugin, that is plugins/neuron.ts. Under HAMi it is hami/amd.ts, or
 *    hami/kunlun.ts if the vendor also has whole cards, or hami/mthreads.ts if its nodes register nothing.
 * 2. Match every resource that pods ask with in `resources`, and every annotation that is read in `annotations`, since a
 *    snapshot drops the others. Under HAMi, `keysOf` makes both patterns from the vendor's layout.
 * 3. Under HAMi, name the resources for memory and cores in the layout's `sharing`, which planning uses.
 * 4. Add any field that nothing read before to its kind's `shape` in ../kinds/, or snapshots will lack it.
 * 5. To give the vendor a name of its own, add it to `VENDORS` in ../model/card.ts, to `BRANDS` in ../model/family.ts, and
 *    to `DeviceVendor` in schema/inventory.graphql. Then run `npm run codegen`.
 */
export const PROVIDERS: readonly Provider[] = [
  hamiNvidia,
  hamiCambricon,
  hamiAscend,
  hamiHygon,
  hamiMetax,
  hamiIluvatar,
  hamiMthreads,
  hamiEnflame,
  hamiKunlun,
  hamiAmd,
  volcano,
  nvidiaPlugin,
  amdPlugin,
  intelPlugin,
  ascendPlugin,
  neuronPlugin,
  ...wholeCardPlugins,
];

/** Whose cards, or parts of cards, a resource asks for. */
export function vendorOfResource(resource: string, settings: ProviderSettings): Vendor | undefined {
  // Only Kubernetes' own resources, such as `cpu`, have no domain.
  if (!resource.includes('/')) return undefined;
  return (
    VENDORS.find((vendor) => settings.resourceNames[vendor]?.includes(resource)) ??
    PROVIDERS.find((provider) => provider.resources.test(resource))?.vendor ??
    vendorOfClass(classAskedBy(resource))
  );
}

export const CARD_CHOICES = PROVIDERS.flatMap(({ vendor, cardChoices = [] }) =>
  cardChoices.map((choice) => ({ vendor, ...choice })),
);
export const POLICY_ANNOTATION = 'hami.io/gpu-scheduler-policy';
export const NUMA_ANNOTATION = 'nvidia.com/numa-bind';

/** Whether this annotation of a pod says which cards it may be given. */
export function isPlacementAnnotation(key: string): boolean {
  return (
    key === POLICY_ANNOTATION || key === NUMA_ANNOTATION || CARD_CHOICES.some(({ annotation }) => annotation.test(key))
  );
}

const ANNOTATIONS = new RegExp(PROVIDERS.flatMap(({ annotations }) => annotations?.source ?? []).join('|'));
const NAMED_ANNOTATIONS = new Set(
  PROVIDERS.flatMap((provider) => [provider.assignedNodeAnnotation, provider.unitNamesAnnotation]),
);

/** Whether any provider reads this annotation of a node or pod. */
export function isReadAnnotation(key: string): boolean {
  return NAMED_ANNOTATIONS.has(key) || ANNOTATIONS.test(key);
}
