// The pods of a job that has not been submitted, from their templates.
import { InputError, messageOf, quote } from '../../../base/errors.js';
import { isRecord } from '../../../base/json.js';
import { NONE } from '../../../base/values.js';
import type { Budget } from '../../../query/budget.js';
import type { ClusterData } from '../../../store/cluster-data.js';
import { ClusterIndex } from '../../cards/derive/cluster-index.js';
import type { ClaimRecord } from '../../cards/model/dra.js';
import type { PodRecord } from '../../cards/model/pod.js';
import { cardsPerUnit } from '../../cards/providers/asks.js';
import { projectClaim, type RawClaim } from '../../cards/providers/dra/claims.js';
import type { ProviderSettings } from '../../cards/providers/provider.js';
import type { PodSetsRequest } from '../../generated/schema.js';
import { CLAIM_TEMPLATES } from '../../jobs/kinds/claim-templates.js';
import { readable } from '../../jobs/kinds/tables.js';
import { placementOf, projectTemplate } from '../../jobs/kinds/template.js';
import { scopeOf } from '../../jobs/model/job.js';
import type { Amounts, PodTemplate } from '../../jobs/model/records.js';
import { gangOfSets, MAX_PODS, podsIn } from '../gang-demand.js';
import { demandOfPod } from '../pod-demand.js';
import type { ChargedGang, ChargedSet } from './charges.js';

const MAX_SETS = 100;
const MAX_TEMPLATE_LENGTH = 32 * 1024;

/** Throws an `InputError` that names the field at fault. */
export function checkPodSets({ podSets, claimTemplates }: PodSetsRequest): void {
  if (podSets.length === 0 || podSets.length > MAX_SETS)
    throw new InputError(`"podSets" must have from 1 to ${MAX_SETS} entries, and has ${podSets.length}.`);
  if ((claimTemplates?.length ?? 0) > MAX_SETS)
    throw new InputError(`"claimTemplates" can have at most ${MAX_SETS} entries.`);
  const counts = podSets.map(({ count = 1 }) => ({ count }));
  if (counts.some(({ count }) => count < 1) || podsIn(counts) > MAX_PODS)
    throw new InputError(`Each "count" must be above zero, and all of them at most ${MAX_PODS}.`);
}

/** With `seesNamespace`, a claim's template that the request lacks is looked for in its namespace. */
export function gangOfPodSets(
  request: PodSetsRequest,
  data: ClusterData,
  seesNamespace: boolean,
  budget: Budget,
): ChargedGang {
  const given = (request.claimTemplates ?? []).map((text, at) =>
    parsed(text, `claimTemplates[${at}]`, budget, ({ metadata, spec }) => {
      const name = isRecord(metadata) ? String(metadata.name) : '';
      const claim = { metadata: { name, uid: '' }, spec: isRecord(spec) ? spec.spec : {} };
      return projectClaim(claim as RawClaim);
    }),
  );
  const claimNamed = (name: string): ClaimRecord => {
    const saved = seesNamespace ? readable(data, CLAIM_TEMPLATES)?.named(name, request.namespace ?? '') : undefined;
    const claim = given.find((it) => it.name === name) ?? saved;
    if (claim?.problems.length === 0) return claim;
    const why = claim?.problems[0] ?? 'Send it with the request, unless it is in "namespace" and asks for cards.';
    throw new InputError(`What the ResourceClaimTemplate ${quote(name)} asks for is not known. ${why}`);
  };

  const sets = request.podSets.map(({ template: text, count = 1, within = null }, at): ChargedSet => {
    const field = `podSets[${at}].template`;
    const template = parsed(text, field, budget, (raw): PodTemplate =>
      projectTemplate(placementOf(raw), data.cluster, data.settings as ProviderSettings),
    );
    const { pod, requests } = template;
    if (pod.problems.length > 0)
      throw new InputError(`"${field}" cannot be read. ${pod.problems.join(' ').replaceAll(', and is ignored', '')}`);
    if (pod.containers.length === 0) throw new InputError(`"${field}" has no containers.`);
    const claims = template.claimTemplates.map(claimNamed);
    const demand = demandOfPod(pod, data.derived(ClusterIndex), budget, { isTemplate: true, templateClaims: claims });
    if (typeof demand === 'string') throw new InputError(demand);
    const claimed = claims.flatMap(({ asks }) => asks);
    const cards = claimed.reduce((sum, ask) => sum + (ask.cards ?? 0), template.cards);
    const charge = { requests, granted: grantedTo(pod), claimed, cards, scope: scopeOf(pod) };
    return { demand, count, cards, within, placedOn: NONE, charge };
  });
  return gangOfSets(sets as [ChargedSet, ...ChargedSet[]], { within: request.within ?? null, placedOn: NONE });
}

function parsed<T>(text: string, field: string, budget: Budget, project: (raw: Record<string, unknown>) => T): T {
  if (text.length > MAX_TEMPLATE_LENGTH)
    throw new InputError(`"${field}" is longer than ${MAX_TEMPLATE_LENGTH} characters.`);
  budget.charge(text.length);
  try {
    const raw: unknown = JSON.parse(text);
    if (!isRecord(raw)) throw new Error('it is no object');
    return project(raw);
  } catch (error) {
    const cause = error instanceof SyntaxError ? 'it is not JSON' : messageOf(error);
    throw new InputError(`"${field}" cannot be read: ${cause}.`);
  }
}

/** A container asks HAMi for an amount of each of its cards. */
function grantedTo({ containers }: PodRecord): Amounts {
  const granted = new Map<string, number>();
  for (const { deviceRequests } of containers.filter(({ role }) => role !== 'INIT')) {
    const cards = Math.max(1, ...deviceRequests.map((it) => (cardsPerUnit(it.resource) === null ? 0 : it.quantity)));
    for (const { resource, quantity } of deviceRequests.filter((it) => cardsPerUnit(it.resource) === null))
      granted.set(resource, (granted.get(resource) ?? 0) + 1000 * cards * quantity);
  }
  return Object.fromEntries(granted);
}
