// Under HAMi, a node's annotation lists the cards that are out of scheduling.
import type { NodePatch } from '../../kube/node-operator.js';
import type { RawNode } from '../../kube/objects.js';
import { CARD_REASONS_ANNOTATION, HAMI_CORDON_ANNOTATION, hamiCordonsOf } from '../cards/model/cordon.js';
import { projectNode } from '../cards/providers/node-record.js';
import type { ProviderSettings } from '../cards/providers/provider.js';
import { refused, unsupported, type CardChange, type CardCordon } from './card-cordon.js';
import { FIRST_HAMI_WITH_CORDONS, heedsCordons } from './hami-version.js';
import { reviseNode } from './revise.js';

const TOO_OLD = unsupported(`This HAMi is older than ${FIRST_HAMI_WITH_CORDONS}, and would ignore a card's cordon.`);
const UNKNOWN_VERSION = `HAMi's version cannot be told from its scheduler's image. Before ${FIRST_HAMI_WITH_CORDONS} it ignores a cordon, and goes on giving out the card.`;
const UNCONFIRMED =
  "HAMi does not confirm the change, and its scheduler can go on with an earlier copy of the node. If it does, restart HAMi's scheduler.";

export function hamiCordon(settings: ProviderSettings): CardCordon {
  return {
    async refusal({ tables, call }, cordoned) {
      if (!(await call(({ objects }, signal) => objects.may({ verb: 'patch', group: '', resource: 'nodes' }, signal))))
        return { code: 'FORBIDDEN', message: 'Under HAMi, a card\'s cordon takes "patch" on "nodes".' };
      return cordoned && heedsCordons(tables) === false ? TOO_OLD : null;
    },

    async change(site, change) {
      const { cluster, contents, tables, device } = site;
      const { host, card } = device;
      const heeds = heedsCordons(tables);
      if (change.cordoned && heeds === false) return refused(TOO_OLD, host.name);

      const raw = await reviseNode(site, host.name, (node) => patchFor(node, card.key, change), change.dryRun);
      const { devices } = contents.previewNode(projectNode(raw, cluster, settings));
      const after = devices.find(({ id }) => id === device.id) ?? null;
      const doubt = change.cordoned && heeds === null ? UNKNOWN_VERSION : UNCONFIRMED;
      return { device: after, changed: true, userErrors: [], warnings: heeds === false ? [] : [doubt] };
    },
  };
}

/** Keeps the entries of other cards, and drops the reasons of those that somebody has taken off the list. */
function patchFor({ metadata }: RawNode, uuid: string, { cordoned, reason }: CardChange): NodePatch {
  const cordons = hamiCordonsOf(metadata.annotations ?? {});
  if (cordoned) cordons.set(uuid, reason ?? cordons.get(uuid) ?? null);
  else cordons.delete(uuid);
  const reasons = [...cordons].filter(([, given]) => given !== null);
  const annotations = {
    [HAMI_CORDON_ANNOTATION]: [...cordons.keys()].join(',') || null,
    [CARD_REASONS_ANNOTATION]: reasons.length > 0 ? JSON.stringify(Object.fromEntries(reasons)) : null,
  };
  return { metadata: { annotations } };
}
