import type { RawObject } from '../../../kube/objects.js';
import { watchedKind, type DirtyKey, type WatchedKind } from '../../../store/kind.js';
import { IDENTITY } from '../../../store/shape.js';
import { CLAIMS } from '../../cards/kinds/dra.js';
import type { ClaimRecord } from '../../cards/model/dra.js';
import { projectClaim, type RawClaim } from '../../cards/providers/dra/claims.js';

type RawClaimTemplate = RawObject & { spec?: Pick<RawClaim, 'spec'> };

const touched = ({ namespace, name }: ClaimRecord): DirtyKey => `claim-template/${namespace}/${name}`;

/** Each is kept as the claim that it would make. */
export const CLAIM_TEMPLATES: WatchedKind<RawClaimTemplate, ClaimRecord> = watchedKind({
  group: CLAIMS.group,
  kind: 'ResourceClaimTemplate',
  plural: 'resourceclaimtemplates',
  versions: CLAIMS.versions,
  namespaced: true,
  need: { feature: 'jobs', without: 'A job that asks for its cards through DRA is not listed until it has pods.' },
  shape: { metadata: IDENTITY, spec: { spec: CLAIMS.shape.spec ?? false } },
  project({ metadata, spec }) {
    const claim = projectClaim({ metadata, spec: spec?.spec ?? {} });
    return claim.asks.length + claim.problems.length > 0 ? claim : null;
  },
  touches: (record) => [touched(record)],
  touchesAll: (tables) => [...tables.of(CLAIM_TEMPLATES).byUid.values()].map(touched),
});
