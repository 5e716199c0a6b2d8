import { InputError, quote } from '../../base/errors.js';
import { COSTS } from '../../query/budget.js';
import { partsOfId } from '../../query/ids.js';
import { TAINT_RULES } from '../cards/kinds/dra.js';
import type { Card } from '../cards/model/card.js';
import type { Device } from '../cards/model/node.js';
import type { ProviderSettings } from '../cards/providers/provider.js';
import { refused, unsupported, type CardCordon, type CardOutcome, type CardSite } from './card-cordon.js';
import { draCordon } from './dra-cordon.js';
import { hamiCordon } from './hami-cordon.js';
import { checkedReason } from './reason.js';
import type { Actor, Target, Targets } from './targets.js';
import { userErrorOf, type Cause, type UserError } from './user-error.js';

export interface DeviceArguments {
  readonly id: string;
  readonly reason?: string | null | undefined;
  readonly dryRun: boolean;
}

/** An id holds a few names of 253 characters at most, and the audit log repeats it. */
const MAX_ID_LENGTH = 2_000;

/** Takes single cards out of scheduling and puts them back, each in its caller's name. */
export class DeviceOperations {
  private readonly hami: CardCordon;
  /** An operation asks each question once, however many cards it lists. */
  private readonly refusals = new WeakMap<Actor, Map<string, Promise<Cause | null>>>();

  constructor(
    private readonly targets: Targets,
    settings: ProviderSettings,
  ) {
    this.hami = hamiCordon(settings);
  }

  async setCordoned(actor: Actor, cordoned: boolean, { id, reason, dryRun }: DeviceArguments): Promise<CardOutcome> {
    if (id.length > MAX_ID_LENGTH) throw new InputError(`A card's id has at most ${MAX_ID_LENGTH} characters.`);
    const change = { cordoned, reason: checkedReason(reason), dryRun };
    const site = this.siteOf(actor, id);
    if ('code' in site) return refused(site, site.nodeName);
    const nodeName = site.device.host.name;
    const cordon = this.cordonFor(site.device.card);
    if ('code' in cordon) return refused(cordon, nodeName);

    const outcome = await cordon
      .change(site, change)
      .catch((error: unknown) => refused(userErrorOf(error, nodeName), nodeName));
    const { device: after } = outcome;
    const isWatched = cordon === this.hami || site.tables.of(TAINT_RULES).status === 'read';
    if (after && isWatched && !dryRun)
      await site.untilWatched(() => showsSameCordon(deviceIn(site, nodeName, id)?.card, after.card));
    return outcome;
  }

  /** Why the caller could not cordon a card, or uncordon it if it is cordoned. */
  async refusal(actor: Actor, device: Device): Promise<UserError | null> {
    const { card, host } = device;
    const cordon = this.cordonFor(card);
    if ('code' in cordon) return { ...cordon, nodeName: host.name };
    const target = this.targets.of(actor, host.name, host.cluster);
    if ('code' in target) return target;
    const obstacle = cordon.obstacle?.({ ...target, device });
    if (obstacle) return { ...obstacle, nodeName: host.name };

    const asked = this.refusals.get(actor) ?? new Map<string, Promise<Cause | null>>();
    const key = JSON.stringify([host.cluster, card.allocator, card.cordoned]);
    if (!asked.has(key)) {
      actor.budget.charge(COSTS.nodeChange);
      const asking = cordon.refusal(target, !card.cordoned).catch((error: unknown) => userErrorOf(error, host.name));
      this.refusals.set(actor, asked.set(key, asking));
    }
    const cause = await asked.get(key);
    return cause ? { ...cause, nodeName: host.name } : null;
  }

  private siteOf(actor: Actor, id: string): CardSite | UserError {
    const off = this.targets.whyReadOnly(null, actor.caller);
    const [cluster, nodeName = null] = id.startsWith('device/') ? partsOfId(id) : [];
    if (off !== null) return { code: 'READ_ONLY', message: off, nodeName };
    const notFound: UserError = { code: 'NOT_FOUND', message: `There is no card ${quote(id, 200)}.`, nodeName };
    if (nodeName === null) return notFound;
    const target = this.targets.of(actor, nodeName, cluster);
    if ('code' in target) return target;
    const device = deviceIn(target, nodeName, id);
    return device ? { ...target, device } : notFound;
  }

  private cordonFor({ allocator, vendor, uuid }: Card): CardCordon | Cause {
    if (allocator === 'DEVICE_PLUGIN') return unsupported('A device plugin cannot take out a single card.');
    if (allocator === 'VOLCANO') return unsupported('Volcano cannot take out a single card.');
    if (uuid === null) return unsupported('This card is only counted, so its allocator cannot be told of it.');
    if (allocator === 'DRA') return draCordon;
    return vendor === 'NVIDIA' ? this.hami : unsupported("Under HAMi, only NVIDIA's cards can be taken out.");
  }
}

function deviceIn({ contents }: Target, nodeName: string, id: string): Device | undefined {
  return contents.nodesByName.get(nodeName)?.devices.find((device) => device.id === id);
}

function showsSameCordon(known: Card | undefined, changed: Card): boolean {
  return known?.cordoned === changed.cordoned && known.cordonReason === changed.cordonReason;
}
