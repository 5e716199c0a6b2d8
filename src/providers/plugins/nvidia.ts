import type { Unit } from '../../model/device.js';
import { fractionOfCard } from '../../model/share.js';
import { migCorePercent } from '../mig.js';
import { capacityOf, MAX_CARD_MEMORY_MIB, MAX_CARDS_PER_NODE, type NodeInput, type Provider } from '../provider.js';
import {
  cardsNeeded,
  cloudModel,
  countedCards,
  firstLabel,
  numberLabel,
  offeredResources,
  replicaOf,
  wholeCards,
} from './counted.js';
import type { CardFacts, Offer } from './counted.js';

const vendor = 'NVIDIA';
const GPU = 'nvidia.com/gpu';
const GPU_RESOURCES = /^nvidia\.com\/gpu(\.shared)?$/;
const MIG_RESOURCES = /^nvidia\.com\/mig-(.+?)(\.shared)?$/;
/** Feature discovery adds these to the product name. */
const PRODUCT = /^(.*?)(?:-MIG-(.+?))?(?:-SHARED)?$/;
const MAX_REPLICAS = 10_000;

/** NVIDIA's own device plugin, with or without the labels of GPU feature discovery. */
export const nvidiaPlugin: Provider = {
  vendor,
  onlyCounts: true,
  resources: /^nvidia\.com\/(gpu(\.shared)?|mig-.+)$/,

  readCards(node) {
    const [, product, productProfile] = PRODUCT.exec(firstLabel(node, `${GPU}.product`) ?? '') ?? [];
    if (productProfile === 'INVALID') {
      node.report('Feature discovery finds the MIG configuration invalid, so no NVIDIA card is counted.');
      return { cards: [] };
    }
    const facts = {
      model: product === undefined || product === '' ? cloudModel(node) : product,
      memoryMiB: numberLabel(node, `${GPU}.memory`, MAX_CARD_MEMORY_MIB),
      driverVersion: firstLabel(node, 'nvidia.com/cuda.driver-version.full'),
    };
    const profile = productProfile ?? firstLabel(node, 'cloud.google.com/gke-gpu-partition-size');
    return countedCards(
      node,
      vendor,
      profile === null ? mixedOffers(node, facts) : singleMigOffers(node, facts, profile),
    );
  },
};

/** Unsliced cards under `nvidia.com/gpu`, and any others as `nvidia.com/mig-<profile>`. */
function mixedOffers(node: NodeInput, facts: CardFacts): Offer[] {
  const labelled = numberLabel(node, `${GPU}.count`, MAX_CARDS_PER_NODE);
  const slices = offeredResources(node, MIG_RESOURCES).map((resource) => {
    const memoryMiB = numberLabel(node, `${labelPrefix(resource)}.memory`, MAX_CARD_MEMORY_MIB);
    return sliceUnit(node, resource, resource.replace(MIG_RESOURCES, '$1'), memoryMiB, facts);
  });
  const offered = offeredResources(node, GPU_RESOURCES).map((resource) => ({ resource, ...sharingOf(node, resource) }));
  const cardsIn = (list: NodeInput['capacity']): number =>
    offered.reduce(
      (sum, { resource, replicas }) => sum + Math.ceil(capacityOf({ ...node, capacity: list }, resource) / replicas),
      0,
    );

  // On a node of several models the labels describe only one, and nothing says which a pod was given.
  const described =
    labelled === null || labelled >= cardsIn(node.allocatable) ? facts : { driverVersion: facts.driverVersion };
  // After cards are sliced, the kubelet goes on listing them whole for a while, as failed. The count label tells.
  const leftOver =
    slices.length > 0 &&
    labelled !== null &&
    cardsIn(node.capacity) + cardsNeeded(slices, (unit) => unit.capacity) > labelled;
  const present = leftOver ? { ...node, capacity: node.allocatable } : node;
  const whole = offered.map(({ resource, replicas, mode }) =>
    wholeCards(present, resource, { ...described, mode }, replicas, mode === 'mps'),
  );
  if (slices.length === 0) return whole;
  // The count label covers sliced and whole cards alike.
  const sliced = (labelled ?? 0) - cardsIn(present.capacity);
  return [...whole, { ...facts, mode: 'mig', units: slices, ...(sliced > 0 && { count: sliced }) }];
}

/** Every card is cut alike, and the labels describe a slice. How many cards there are is not published. */
function singleMigOffers(node: NodeInput, facts: CardFacts, profile: string): Offer[] {
  const gibInName = Number(/(\d{1,3})GB/i.exec(facts.model ?? '')?.[1]);
  const card = { model: facts.model, memoryMiB: gibInName * 1024 || null };
  return offeredResources(node, GPU_RESOURCES).map((resource) => {
    const unit = sliceUnit(node, resource, profile, facts.memoryMiB ?? null, card);
    const { replicas } = sharingOf(node, resource);
    // A rounding error must not turn seven sevenths into six.
    const slots = Math.floor(1 / (unit.cards * replicas) + 1e-6) * replicas;
    return { ...facts, memoryMiB: null, mode: 'mig', units: [unit], slots, count: Math.ceil(unit.capacity / slots) };
  });
}

function sliceUnit(
  node: NodeInput,
  resource: string,
  profile: string,
  memoryMiB: number | null,
  card: CardFacts,
): Unit {
  const corePercent = migCorePercent(profile, card.model ?? null);
  if (corePercent === null)
    node.report(`The size of the MIG profile ${profile} is not known, so each slice counts as a card.`);
  const cards = Math.min(
    1,
    fractionOfCard(
      { memoryMiB, corePercent: corePercent ?? 100 },
      { memoryMiB: card.memoryMiB ?? null, corePercent: 100 },
    ),
  );
  const { replicas, mode } = sharingOf(node, resource);
  return replicaOf(
    { resource, capacity: capacityOf(node, resource), cards, memoryMiB, corePercent, profile },
    replicas,
    mode === 'mps',
  );
}

/** Replicas go under the plain name, or under `<name>.shared`, in which case what is left under the plain one is whole. */
function sharingOf(node: NodeInput, resource: string): { replicas: number; mode: string | null } {
  const prefix = labelPrefix(resource);
  const renamed = capacityOf(node, `${prefix}.shared`) > 0;
  const labelled =
    numberLabel(node, `${prefix}.replicas`, MAX_REPLICAS) ??
    numberLabel(node, 'cloud.google.com/gke-max-shared-clients-per-gpu', MAX_REPLICAS);
  if (resource !== prefix && labelled === null)
    node.report(`No label gives the replicas of ${resource}, so each counts as a card.`);
  const replicas = renamed && resource === prefix ? 1 : (labelled ?? 1);
  const strategy = firstLabel(node, `${prefix}.sharing-strategy`, 'cloud.google.com/gke-gpu-sharing-strategy');
  return { replicas, mode: replicas === 1 ? null : strategy === 'mps' ? 'mps' : 'time-slicing' };
}

function labelPrefix(resource: string): string {
  return resource.replace(/\.shared$/, '');
}
