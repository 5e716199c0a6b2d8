// Which of the resources that queues name are cards.
import type { Vendor } from '../cards/model/card.js';
import { classAskedBy, vendorOfClass } from '../cards/providers/dra/drivers.js';
import type { ProviderSettings } from '../cards/providers/provider.js';
import { vendorOfResource } from '../cards/providers/registry.js';
import { looksLikeAccelerator } from '../cards/providers/unread.js';
import { cardsPerUnit } from '../cards/providers/asks.js';
import type { Quota } from './model.js';

/** As a ResourceQuota and Volcano name a device class. */
const CLASS_KEYS = [/^(.+)\.deviceclass\.resource\.k8s\.io\/devices$/, /^deviceclass\/(.+)$/];

/** Whose cards a resource counts, if it stands for a device class. */
export function claimedVendorOf(resource: string): Vendor | undefined {
  return vendorOfClass(classCountedBy(resource));
}

export function classCountedBy(resource: string): string | null {
  return CLASS_KEYS.flatMap((pattern) => pattern.exec(resource)?.[1] ?? [])[0] ?? classAskedBy(resource);
}

/** Kueue's configuration can give a resource any name, even one without a domain. */
export function isAccelerator(resource: string, settings: ProviderSettings): boolean {
  if (vendorOfResource(resource, settings) ?? claimedVendorOf(resource)) return true;
  return looksLikeAccelerator(resource.includes('/') ? resource : `/${resource}`);
}

/** What a unit of a quota comes to in whole cards. Null for one of memory, compute or no accelerator at all. */
export function cardsInUnitOf({
  resource,
  isAccelerator: counts,
}: Pick<Quota, 'resource' | 'isAccelerator'>): number | null {
  return !counts ? null : claimedVendorOf(resource) ? 1 : cardsPerUnit(resource);
}
