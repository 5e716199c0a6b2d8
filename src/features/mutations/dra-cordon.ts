// Under DRA, a card is out of scheduling while a rule taints each of its devices.
import { quote } from '../../base/errors.js';
import { ApiError, apiPathOf, apiVersionOf, type Resource } from '../../kube/cluster-api.js';
import { TAINT_RULES } from '../cards/kinds/dra.js';
import { appliesToPool, barsDevice, type ClaimTarget, type TaintRuleRecord } from '../cards/model/dra.js';
import { projectTaintRule } from '../cards/providers/dra/slices.js';
import { refused, unsupported, type CardChange, type CardCordon } from './card-cordon.js';
import type { CardOutcome, CardSite } from './card-cordon.js';
import { isOwnRule, ruleFor, ruleNameOf, type DeviceSelector } from './taint-rules.js';
import { userErrorOf, type Cause, type UserError } from './user-error.js';

const GATES = 'the feature gate DRADeviceTaints, and from Kubernetes 1.35 DRADeviceTaintRules';
const NOT_SERVED = unsupported(
  `This cluster does not serve DeviceTaintRules. Before Kubernetes 1.37 they take ${GATES}, in the API server, the scheduler and the controller manager, and the API resource.k8s.io/v1alpha3, or v1beta2 from 1.36.`,
);
const GATED = `The scheduler heeds the rule only if it has ${GATES}, which cannot be told from here.`;
const UNWATCHED =
  'The gateway is not watching DeviceTaintRules, so its other answers do not show this change, and others\' rules are not known. It needs "list" and "watch" on them.';

export const draCordon: CardCordon = {
  async refusal({ tables, call }, cordoned) {
    if (tables.of(TAINT_RULES).status === 'absent') return NOT_SERVED;
    const { group, plural: resource } = TAINT_RULES;
    const verb = cordoned ? 'create' : 'delete';
    if (await call(({ objects }, signal) => objects.may({ verb, group, resource }, signal))) return null;
    return { code: 'FORBIDDEN', message: `Under DRA, that takes "get" and "${verb}" on "${resource}" in ${group}.` };
  },

  obstacle(site) {
    if (!site.device.card.cordoned) return null;
    const members = membersOf(site);
    const rules = [...site.tables.of(TAINT_RULES).byUid.values()].filter((rule) =>
      members.some((it) => bars(rule, it)),
    );
    return rules.some(isOwnRule) ? null : heldBy(holdersOf(members, rules));
  },

  async change(site, change) {
    const resource = await discoverRules(site);
    return resource ? new RuleChange(site, resource, change).run() : refused(NOT_SERVED, site.device.host.name);
  },
};

/** The version of rules need not be that of slices. */
async function discoverRules({ call }: CardSite): Promise<Resource | null> {
  for (const version of TAINT_RULES.versions) {
    const apiPath = apiPathOf(TAINT_RULES.group, version);
    const served = await call(({ objects }, signal) => objects.resourcesAt(apiPath, signal));
    if (served.includes(TAINT_RULES.plural)) return { ...TAINT_RULES, apiPath };
  }
  return null;
}

/** Makes or removes one card's rules, one by one. It stops at a failure, and a repeat goes on from there. */
class RuleChange {
  /** By name, each rule that has been dealt with as it now is. Null for one that is gone. */
  private readonly settled = new Map<string, TaintRuleRecord | null>();
  private readonly members: readonly ClaimTarget[];
  private changed = false;

  constructor(
    private readonly site: CardSite,
    private readonly resource: Resource,
    private readonly change: CardChange,
  ) {
    this.members = membersOf(site);
  }

  async run(): Promise<CardOutcome> {
    const { site, change } = this;
    const { host, id } = site.device;
    if (this.members.length === 0) return refused({ code: 'NOT_FOUND', message: 'The card has just gone.' }, host.name);
    const failure = await this.writeRules();
    if (failure && !this.changed) return refused(failure, host.name);

    const watched = site.tables.of(TAINT_RULES);
    const others = [...watched.byUid.values()].filter(({ name }) => !this.settled.has(name));
    const rules = [...others, ...[...this.settled.values()].filter((rule) => rule !== null)];
    const device = site.contents.previewNode(host, rules).devices.find((it) => it.id === id) ?? null;
    const userErrors = failure ? [failure] : [];
    const warnings = watched.status === 'read' ? [] : [UNWATCHED];
    if (change.cordoned && !apiVersionOf(this.resource).endsWith('/v1')) warnings.push(GATED);

    const holders = change.cordoned || failure ? '' : holdersOf(this.members, rules);
    if (holders && device?.card.cordoned) userErrors.push({ ...heldBy(holders), nodeName: host.name });
    else if (holders) warnings.push(`Part of the card stays cordoned by ${holders}, which gpugraph does not lift.`);
    return { device, changed: this.changed, userErrors, warnings };
  }

  /** Resolves to what stopped it, if anything did. */
  private async writeRules(): Promise<UserError | null> {
    const selectors = this.members.map(({ driver, pool, device }) => ({ driver, pool, device: device.name }));
    const steps = this.change.cordoned
      ? selectors.map((selector) => () => this.put(selector))
      : [...new Set([...this.formerRules(), ...selectors.map(ruleNameOf)])].map((name) => () => this.remove(name));
    for (const [done, step] of steps.entries()) {
      const failure = await step().catch((error: unknown) => this.failureOf(error));
      if (!failure) continue;
      const progress = `Only ${done} of the card's ${steps.length} devices were done. Call it again to finish.`;
      return this.changed && !this.change.dryRun ? { ...failure, message: `${progress} ${failure.message}` } : failure;
    }
    return null;
  }

  private async put(selector: DeviceSelector): Promise<UserError | null> {
    const { site, resource } = this;
    const { reason, dryRun } = this.change;
    const wanted = ruleFor(selector, site.device.card.key, reason);
    const { name, annotations = {} } = wanted.metadata;
    let raw = await site.call(({ objects }, signal) => objects.create(resource, wanted, dryRun, signal));
    if (raw) this.changed = true;
    else {
      raw = await site.call(({ objects }, signal) => objects.get(resource, name, signal));
      if (!raw) throw new ApiError('not-found', 'The rule has gone.');
      if (!isOwnRule(projectTaintRule(raw))) {
        const message = `The DeviceTaintRule ${name} exists, and is not as gpugraph makes it. Delete it first.`;
        return { code: 'BLOCKED', message, nodeName: site.device.host.name };
      }
      const present = raw.metadata.annotations;
      if (Object.entries(annotations).some(([key, value]) => present?.[key] !== value)) {
        raw = await site.call(({ objects }, signal) => objects.annotate(resource, name, annotations, dryRun, signal));
        this.changed = true;
      }
    }
    this.settled.set(name, projectTaintRule(raw));
    return null;
  }

  private async remove(name: string): Promise<null> {
    const { site, resource, change } = this;
    const raw = await site.call(({ objects }, signal) => objects.get(resource, name, signal));
    const rule = raw && projectTaintRule(raw);
    const isOwn = raw !== null && rule !== null && isOwnRule(rule);
    if (isOwn) {
      await site.call(({ objects }, signal) => objects.delete(resource, raw, change.dryRun, signal));
      this.changed = true;
    }
    this.settled.set(name, isOwn ? null : rule);
    return null;
  }

  /** The names of the rules that were made for the card, and for devices that it no longer has. */
  private formerRules(): string[] {
    const { members, site } = this;
    return [...site.tables.of(TAINT_RULES).byUid.values()]
      .filter((rule) => rule.cordon?.card === site.device.card.key)
      .filter((rule) => members.some((it) => appliesToPool(rule, it)) && !members.some((it) => bars(rule, it)))
      .map(({ name }) => name);
  }

  private failureOf(error: unknown): UserError {
    const nodeName = this.site.device.host.name;
    if (!(error instanceof ApiError && error.failure === 'not-found')) return userErrorOf(error, nodeName);
    return { code: 'UNAVAILABLE', message: "Somebody removed one of the card's rules meanwhile.", nodeName };
  }
}

/** The card's devices. Its own comes last, so that `cordoned` changes only once its slices have. */
function membersOf({ contents, device: { host, card } }: CardSite): ClaimTarget[] {
  const all = contents.nodesByName.get(host.name)?.hardware.claimTargets.values() ?? [];
  const rank = ({ device }: ClaimTarget): number => ['slice', 'passthrough', 'card'].indexOf(device.role);
  return [...all]
    .filter((target) => target.vendor === card.vendor && target.card?.key === card.key)
    .sort((a, b) => rank(a) - rank(b));
}

function bars(rule: TaintRuleRecord, member: ClaimTarget): boolean {
  return appliesToPool(rule, member) && barsDevice(rule, member.device);
}

/** Names the taints and rules that bar any of a card's devices. Empty when none does. */
function holdersOf(members: readonly ClaimTarget[], rules: readonly TaintRuleRecord[]): string {
  const holders = members.flatMap((member) => [
    ...member.device.taints.map((key) => `its driver's taint ${quote(key)}`),
    ...rules.filter((rule) => bars(rule, member)).map(({ name }) => `the DeviceTaintRule ${quote(name)}`),
  ]);
  return [...new Set(holders)].sort().join(' and ');
}

function heldBy(holders: string): Cause {
  return { code: 'BLOCKED', message: `The card stays cordoned by ${holders}, which gpugraph does not lift.` };
}
