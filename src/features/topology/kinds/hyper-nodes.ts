// Volcano's HyperNodes. Each is one domain, which names its members.
import { messageOf, quote } from '../../../base/errors.js';
import { stringMap, type RawObject, type StringMap } from '../../../kube/objects.js';
import { selectorIn, type RawLabelSelector, type Selector } from '../../../kube/selector.js';
import { watchedKind, type StoredRecord } from '../../../store/kind.js';
import { IDENTITY, keep } from '../../../store/shape.js';
import { problemCollector, projectSafely, textOrNull } from '../../cards/providers/project.js';
import { TOUCHES_TOPOLOGY } from '../model.js';
import { nameMatcher } from '../name-pattern.js';

interface RawMember {
  type?: unknown;
  selector?: { exactMatch?: { name?: unknown }; regexMatch?: { pattern?: unknown }; labelMatch?: RawLabelSelector };
}

type RawHyperNode = RawObject & { spec?: { tier?: unknown; tierName?: unknown; members?: RawMember[] } };

export type MemberType = 'Node' | 'HyperNode';
export type Member = { readonly type: MemberType } & (
  { readonly name: string } | { readonly pattern: string } | { readonly selector: Selector }
);

export interface HyperNodeRecord extends StoredRecord {
  /** Lower is closer. Null when it cannot be read, and then the object is no domain. */
  readonly tier: number | null;
  readonly tierName: string | null;
  readonly labels: StringMap;
  readonly members: readonly Member[];
  readonly problems: readonly string[];
}

const MAX_TIER = 99;

export const HYPER_NODES = watchedKind({
  group: 'topology.volcano.sh',
  kind: 'HyperNode',
  plural: 'hypernodes',
  versions: ['v1alpha1'],
  namespaced: false,
  need: { feature: 'topology', without: "The domains that Volcano's HyperNodes declare are left out." },
  shape: {
    metadata: { ...IDENTITY, labels: true },
    spec: { ...keep('tier', 'tierName'), members: keep('type', 'selector') },
  },
  project: (raw: RawHyperNode): HyperNodeRecord => projectSafely(raw, project),
  ...TOUCHES_TOPOLOGY,
});

function project({ metadata: { uid, name, labels }, spec }: RawHyperNode, known: readonly string[]): HyperNodeRecord {
  const { report, problems } = problemCollector(known);
  const tier = spec?.tier;
  const isTier = typeof tier === 'number' && Number.isInteger(tier) && tier >= 0 && tier <= MAX_TIER;
  if (!isTier && known.length === 0) report(`It is left out: its tier must be a whole number from 0 to ${MAX_TIER}.`);
  const members = (spec?.members ?? []).flatMap((member, at) => {
    try {
      return memberOf(member);
    } catch (error) {
      report(`Member ${at + 1} is left out: ${messageOf(error)}.`);
      return [];
    }
  });
  const tierName = textOrNull(spec?.tierName);
  return { uid, name, tier: isTier ? tier : null, tierName, labels: stringMap(labels), members, problems: problems() };
}

function memberOf({ type, selector }: RawMember): Member {
  if (type !== 'Node' && type !== 'HyperNode') throw new Error('its type must be Node or HyperNode');
  const [name, pattern] = [textOrNull(selector?.exactMatch?.name), textOrNull(selector?.regexMatch?.pattern)];
  if (name !== null) return { type, name };
  if (pattern !== null) return { type, pattern: runnable(pattern) };
  if (selector?.labelMatch) return { type, selector: selectorIn(selector.labelMatch) };
  throw new Error('it has no exactMatch, regexMatch or labelMatch');
}

function runnable(pattern: string): string {
  try {
    nameMatcher(pattern);
    return pattern;
  } catch (cause) {
    throw new Error(`the pattern ${quote(pattern)} cannot be run, since ${messageOf(cause)}`, { cause });
  }
}
