import { changeIn, keysOf, leastOf, type Bag } from '../../../base/bag.js';
import { Multimap } from '../../../base/multimap.js';
import { equal, NONE } from '../../../base/values.js';
import type { ClusterData, DerivedOutput } from '../../../store/cluster-data.js';
import { ClusterIndex } from '../../cards/derive/cluster-index.js';
import type { Pod, PodRecord } from '../../cards/model/pod.js';
import { sumFractions } from '../../cards/model/share.js';
import type { ProviderSettings } from '../../cards/providers/provider.js';
import { vendorOfResource } from '../../cards/providers/registry.js';
import { CLAIM_TEMPLATES } from '../kinds/claim-templates.js';
import { CONTROLLER_KINDS } from '../kinds/controllers.js';
import { WORKLOADS } from '../kinds/kueue-workloads.js';
import { GANG_KINDS, readable } from '../kinds/tables.js';
import { admittedWorkloadOf, claimedObjectOf, GANG_GROUPS, gangObjectOf, guessedCronJobOf } from '../membership.js';
import { isPod, jobId, namesInJobId, type ObjectRef } from '../model/ids.js';
import type { ControllerRecord, GangRecord } from '../model/records.js';
import {
  cardsOf,
  cardsOfAmounts,
  templatesOf,
  type ClaimAsks,
  type Controller,
  type Gang,
  type Part,
} from './parts.js';

/** Real chains have three or four. */
export const MAX_OWNERS = 8;

/** Where the parts go once their jobs are known. */
export interface PartHolder {
  partsOf(jobId: string): readonly Part[];
  /** The one copy of an id. */
  sharedId(jobId: string): string;
  replacePart(before: Part | null, after: Part | null): void;
}

/**
 * Decides which job each pod, controller and gang is part of. A pod follows its Kueue Workload or else its controllers
 * upwards, a Workload follows its owner, and a PodGroup follows its pods. Each is looked at again when what it follows moves.
 */
export class Owners {
  /** The controllers whose owners never end. */
  readonly tangled = new Set<Controller>();
  /** The UIDs of the pods whose controller is another pod. */
  readonly ownedByPods = new Set<string>();
  private readonly controllers = new Map<string, Controller>();
  private readonly gangs = new Map<string, Gang>();
  /** By the id of each gang that pods ask to be in, those pods' jobs. */
  private readonly jobsInGang = new Map<string, Bag<string>>();
  /** By what they follow. A part whose job is the very object that it follows is found among that job's parts instead. */
  private readonly followers = new Multimap<Controller | Gang>();
  /** The same for pods, as their UIDs. Most Workloads have a pod or two, for which a bag is smaller than a set. */
  private readonly followingPods = new Map<string, Bag<string>>();

  constructor(
    private readonly data: ClusterData,
    private readonly output: DerivedOutput,
    private readonly holder: PartHolder,
  ) {}

  jobIdOf(record: PodRecord): string | null {
    const claimed = claimedObjectOf(record);
    if (!claimed) return null;
    const workload = this.admittedGangOf(record);
    if (workload?.jobId && followsOwner(workload.gang)) return workload.jobId;
    const id = jobId(record, claimed);
    const known = this.controllers.get(id);
    if (known) return known.jobId;
    const cronJob = guessedCronJobOf(claimed, record);
    return this.holder.sharedId(cronJob ? jobId(record, cronJob) : id);
  }

  controllerNamed(located: PodRecord, object: ObjectRef): Controller | undefined {
    return this.controllers.get(jobId(located, object));
  }

  /** The Workload or PodGroup that a pod names. */
  gangOf(record: PodRecord): Gang | undefined {
    const object = gangObjectOf(record);
    return (object && this.gangNamed(record.namespace, object)) ?? this.admittedGangOf(record);
  }

  replacePod(before: Pod | null, after: Pod | null): void {
    const [from, to] = [before?.jobId ? before : null, after?.jobId ? after : null];
    if (to) for (const key of followedByPod(to)) changeIn(this.followingPods, key, to.record.uid, 1);
    if (from) for (const key of followedByPod(from)) changeIn(this.followingPods, key, from.record.uid, -1);
    if (from?.record.workload?.kind === 'Pod') this.ownedByPods.delete(from.record.uid);
    if (to?.record.workload?.kind === 'Pod') this.ownedByPods.add(to.record.uid);
    const [left, joined] = [from && gangObjectOf(from.record), to && gangObjectOf(to.record)];
    const moved = from?.jobId !== to?.jobId;
    if (moved || !equal(left, joined)) {
      if (to && joined) this.countInGang(to, joined, 1);
      if (from && left) this.countInGang(from, left, -1);
    }
    if (moved) this.review(this.followers.get((from ?? to)?.record.uid ?? ''));
  }

  refreshController(id: string): void {
    const { namespace, apiGroup, kind, name } = namesInJobId(id);
    const declared = CONTROLLER_KINDS.find((it) => it.group === apiGroup && it.kind === kind);
    const record = declared && readable(this.data, declared)?.named(name, namespace);
    const [before, after] = [this.controllers.get(id) ?? null, record ? this.placed(record) : null];
    if (equal(before, after)) return;
    if (after) this.controllers.set(after.controller.id, after);
    else this.controllers.delete(id);
    if (before) this.tangled.delete(before);
    if (after?.depth === null) this.tangled.add(after);
    this.followers.replace(before, after, followedByObject);
    this.holder.replacePart(before, after);
    const isRewired = before?.controller.parentId !== after?.controller.parentId;
    if (!isRewired && before?.jobId === after?.jobId && before?.depth === after?.depth) return;
    this.reviewFollowers(id);
    this.review(this.holder.partsOf(id));
  }

  refreshGang(uid: string): void {
    const record = GANG_KINDS.reduce<GangRecord | undefined>(
      (found, kind) => found ?? readable(this.data, kind)?.byUid.get(uid),
      undefined,
    );
    const [before, after] = [this.gangs.get(uid) ?? null, record ? this.placedGang(record) : null];
    if (equal(before, after)) return;
    if (after) this.gangs.set(after.gang.uid, after);
    else this.gangs.delete(uid);
    this.followers.replace(before, after, followedByObject);
    this.holder.replacePart(before, after);
    if (before?.jobId === after?.jobId && equal(before?.gang.controller, after?.gang.controller)) return;
    this.reviewFollowers((before ?? after)?.gang.name ?? '');
  }

  /** `key` is a namespace and a name. */
  refreshClaimTemplate(key: string): void {
    this.review(this.followers.get(key));
  }

  private reviewFollowers(key: string): void {
    const { podsByUid } = this.data.derived(ClusterIndex);
    this.review(this.followers.get(key));
    this.review(keysOf(this.followingPods.get(key) ?? null).flatMap((uid) => podsByUid.get(uid) ?? []));
  }

  private review(parts: Iterable<Part>): void {
    for (const part of [...parts]) {
      if ('gang' in part) this.output.markDirty(`gang/${part.gang.uid}`);
      else if ('controller' in part) this.output.markDirty(`controller/${part.controller.id}`);
      else if (this.jobIdOf(part.record) !== part.jobId) this.output.markDirty(`pod/${part.record.uid}`);
    }
  }

  private placed(controller: ControllerRecord): Controller {
    const claimAsks = this.claimAsksOf(controller);
    let [top, parentId] = [controller.id, controller.parentId];
    for (let depth = 0; depth <= MAX_OWNERS; depth++) {
      if (parentId === null) return { controller, jobId: this.holder.sharedId(top), depth, claimAsks };
      top = parentId;
      parentId = (top === controller.id ? controller : this.controllers.get(top)?.controller)?.parentId ?? null;
    }
    return { controller, jobId: controller.id, depth: null, claimAsks };
  }

  private placedGang(gang: GangRecord): Gang {
    const claimAsks = this.claimAsksOf(gang);
    const settings = this.data.settings as ProviderSettings;
    const cards = gang.minResources
      ? cardsOfAmounts(gang.minResources, (resource) => vendorOfResource(resource, settings) !== undefined)
      : sumFractions(gang.podSets, ({ template, count }) => count * cardsOf(template, claimAsks));
    return { gang, jobId: this.jobIdOfGang(gang), claimAsks, cards };
  }

  private jobIdOfGang(gang: GangRecord): string | null {
    const { controller } = gang;
    const ofPods = followsOwner(gang) ? null : leastOf(this.jobsInGang.get(jobId(gang, objectOf(gang))) ?? null);
    if (ofPods !== null) return ofPods;
    if (controller && isPod(controller))
      return this.data.derived(ClusterIndex).podsByUid.get(controller.uid ?? '')?.jobId ?? null;
    // Only its pods tell a ReplicaSet's Deployment.
    if (controller?.kind === 'ReplicaSet') return null;
    const id = jobId(gang, controller ?? objectOf(gang));
    return this.controllers.get(id)?.jobId ?? this.holder.sharedId(id);
  }

  private countInGang(pod: Pod, object: ObjectRef, sign: 1 | -1): void {
    const id = jobId(pod.record, object);
    const before = this.jobsInGang.get(id) ?? null;
    changeIn(this.jobsInGang, id, pod.jobId, sign);
    if (leastOf(before) === leastOf(this.jobsInGang.get(id) ?? null)) return;
    const gang = this.gangNamed(pod.record.namespace, object);
    if (gang) this.review([gang]);
  }

  private gangNamed(namespace: string, { apiGroup, kind, name }: ObjectRef): Gang | undefined {
    const declared = GANG_KINDS.find((it) => it.group === apiGroup && it.kind === kind);
    return this.gangs.get((declared && this.data.of(declared).named(name, namespace)?.uid) ?? '');
  }

  private admittedGangOf(record: PodRecord): Gang | undefined {
    const name = admittedWorkloadOf(record);
    if (name === null) return undefined;
    return this.gangNamed(record.namespace, { apiGroup: WORKLOADS.group, kind: WORKLOADS.kind, name });
  }

  private claimAsksOf(record: ControllerRecord | GangRecord): ClaimAsks {
    const table = readable(this.data, CLAIM_TEMPLATES);
    const entries = claimTemplatesOf(record).flatMap((name) => {
      const asks = table?.named(name, record.namespace)?.asks;
      return asks ? [[name, asks] as const] : [];
    });
    return entries.length > 0 ? Object.fromEntries(entries) : null;
  }
}

function objectOf({ system, kind, name }: GangRecord): ObjectRef {
  return { apiGroup: GANG_GROUPS[system], kind, name };
}

function followsOwner({ system, controller }: GangRecord): boolean {
  return system === 'KUEUE' && controller !== null && !isPod(controller);
}

function claimTemplatesOf(record: ControllerRecord | GangRecord): string[] {
  return templatesOf(record).flatMap(({ claimTemplates }) => claimTemplates);
}

// A key is an object's id, a Workload's name, a pod's UID, or a claim template's namespace and name. Where two keys
// happen to be equal, a part is only looked at needlessly.

function followedByPod({ record, jobId: actual }: Pod): readonly string[] {
  const [claimed, workload] = [claimedObjectOf(record), admittedWorkloadOf(record)];
  const id = claimed && jobId(record, claimed);
  const keys = id === null || id === actual ? NONE : [id];
  return workload === null ? keys : [...keys, workload];
}

function followedByObject(part: Controller | Gang): readonly string[] {
  const record = 'gang' in part ? part.gang : part.controller;
  const keys = claimTemplatesOf(record).map((name) => `${record.namespace}/${name}`);
  const followed =
    'parentId' in record
      ? record.parentId
      : (record.controller?.uid ?? jobId(record, record.controller ?? objectOf(record)));
  return followed === null || followed === part.jobId ? keys : [...keys, followed];
}
