import { readAmount } from '../../../../kube/amounts.js';
import { HAMI_CORDON_ANNOTATION, hamiCordonsOf } from '../../model/cordon.js';
import type { Grant } from '../../model/pod.js';
import { integerField, objectList, parseJson, textField } from '../fields.js';
import { internText } from '../interning.js';
import { readAnnotation, type PodInput, type Provider } from '../provider.js';
import { keysOf, readRegistration, type Layout } from './cards.js';
import { readGrants, withProfiles, type NamedProfile } from './grants.js';

const LAYOUT: Layout = {
  vendor: 'NVIDIA',
  countResource: 'nvidia.com/gpu',
  registration: 'hami.io/node-nvidia-register',
  handshake: 'hami.io/node-handshake',
  allocation: 'hami.io/vgpu-devices-allocated',
  sharing: {
    countImplied: true,
    memory: 'nvidia.com/gpumem',
    memoryPercent: 'nvidia.com/gpumem-percentage',
    cores: 'nvidia.com/gpucores',
    allCores: 'with all memory',
  },
};
const LOW_PRIORITY = 1;
const MAX_PRIORITY = 2 ** 31 - 1;
/** Up to HAMi 2.9 a MIG slice is `<card>[<template>-<slot>]`. Both are positions in the scheduler's own settings. */
export const MIG_SUFFIX = /\[[^[\]]*\]$/;

export const hamiNvidia: Provider = {
  ...keysOf(LAYOUT),
  annotations:
    /^hami\.io\/(node-nvidia-register|node-handshake|device-cordon|vgpu-devices-allocated|vgpu-mig-allocations)$/,
  cardChoices: [
    { annotation: /^nvidia\.com\/(no)?use-gputype$/, by: 'model' },
    { annotation: /^nvidia\.com\/(no)?use-gpuuuid$/, by: 'key' },
    { annotation: /^nvidia\.com\/vgpu-mode$/, by: 'mode' },
  ],

  readCards(node) {
    const cordons = readAnnotation(node, HAMI_CORDON_ANNOTATION, () => hamiCordonsOf(node.annotations));
    return readRegistration(node, LAYOUT, (card) => {
      const cordonReason = cordons?.get(card.key);
      const cordoned = cordonReason !== undefined;
      return { ...card, model: nvidiaModel(card.model), cordoned, ...(cordonReason && { cordonReason }) };
    });
  },

  readGrants(pod) {
    const grants = readGrants(pod, LAYOUT).map((grant) => ({
      ...grant,
      cardKey: grant.cardKey.replace(MIG_SUFFIX, ''),
      priority: priorityOf(pod, grant),
    }));
    return withProfiles(grants, readAnnotation(pod, 'hami.io/vgpu-mig-allocations', parseMigProfiles) ?? []);
  },
};

/** The plugin puts `NVIDIA-` before the product name, even one that begins with `NVIDIA`. */
export function nvidiaModel(type: string | null): string | null {
  return internText(type?.replace(/^NVIDIA-/, '') ?? null);
}

function priorityOf(pod: PodInput, { containerName }: Grant): number {
  const limits = pod.sources[pod.containers.findIndex(({ name }) => name === containerName)]?.spec.resources?.limits;
  const priority = readAmount(limits, 'nvidia.com/priority', `container ${containerName ?? ''}`, pod.report);
  return Math.min(priority ?? LOW_PRIORITY, MAX_PRIORITY);
}

function parseMigProfiles(text: string): NamedProfile[] {
  return objectList(parseJson(text))
    .map(({ containerIndex = 0, gpuUUID, profile }) => ({
      position: integerField('containerIndex', containerIndex, Number.MAX_SAFE_INTEGER),
      cardKey: textField('gpuUUID', gpuUUID),
      profile: textField('profile', profile),
    }))
    .sort((a, b) => a.position - b.position);
}
