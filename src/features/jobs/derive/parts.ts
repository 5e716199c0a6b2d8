// The parts of a job, beside its pods: each record, with the job that it was found to belong to.
import type { Pod } from '../../cards/model/pod.js';
import type { ClaimAsk } from '../../cards/model/dra.js';
import { sumFractions } from '../../cards/model/share.js';
import { cardsPerUnit } from '../../cards/providers/asks.js';
import type { Amounts, ControllerRecord, GangRecord, PodTemplate } from '../model/records.js';

/** By the name of each of an object's ResourceClaimTemplates that is known, what it asks for. */
export type ClaimAsks = Readonly<Record<string, readonly ClaimAsk[]>> | null;

export interface Controller {
  readonly controller: ControllerRecord;
  readonly jobId: string;
  /** How many owners are above it. Null when they never end. */
  readonly depth: number | null;
  readonly claimAsks: ClaimAsks;
}

export interface Gang {
  readonly gang: GangRecord;
  /** Null for one whose pods, which alone tell its job, are not known. */
  readonly jobId: string | null;
  readonly claimAsks: ClaimAsks;
  /** What it asks for as a whole, as far as it says. */
  readonly cards: number;
}

export type Part = Pod | Controller | Gang;

export function templatesOf(record: ControllerRecord | GangRecord): PodTemplate[] {
  return ('replicas' in record ? record.replicas : record.podSets).map(({ template }) => template);
}

export function asksOf({ claimTemplates }: PodTemplate, claimAsks: ClaimAsks): ClaimAsk[] {
  return claimAsks ? claimTemplates.flatMap((name) => (Object.hasOwn(claimAsks, name) && claimAsks[name]) || []) : [];
}

/** What one pod of a template asks for, in whole cards. */
export function cardsOf(template: PodTemplate, claimAsks: ClaimAsks): number {
  return claimAsks ? template.cards + sumFractions(asksOf(template, claimAsks), (ask) => ask.devices) : template.cards;
}

/** What the totals of several pods come to in whole cards. `isCards` tells the accelerators among the resources. */
export function cardsOfAmounts(amounts: Amounts, isCards: (resource: string) => boolean): number {
  const accelerators = Object.entries(amounts).filter(([resource]) => isCards(resource));
  // An amount of memory or compute that is summed over pods is no share of one card.
  return sumFractions(accelerators, ([resource, amount]) => (cardsPerUnit(resource) ?? 0) * (amount / 1000));
}
