import { compareText, NONE } from '../../../base/values.js';
import type { Table, Tables } from '../../../store/kind.js';
import { CLAIMS, CLASSES, SLICES, TAINT_RULES } from '../kinds/dra.js';
import { poolKey, type ClaimRecord, type SliceRecord, type TaintRuleRecord } from '../model/dra.js';
import type { NodeRecord } from '../model/node-record.js';
import type { Hardware } from '../model/node.js';
import type { PodRecord } from '../model/pod.js';
import { hardwareOf } from '../providers/dra/hardware.js';
import { ClassIndex } from './device-classes.js';
import type { UsedClaim } from './resolve/claims.js';

/** What a cluster's DRA tables say of a node or a pod. */
export class DraIndex {
  readonly classes: ClassIndex;
  private readonly slices: Table<SliceRecord, 'pool' | 'node'>;
  private readonly claims: Table<ClaimRecord, 'pool'>;
  private readonly rules: Table<TaintRuleRecord>;

  constructor(tables: Tables) {
    this.slices = tables.of(SLICES);
    this.claims = tables.of(CLAIMS);
    this.rules = tables.of(TAINT_RULES);
    this.classes = new ClassIndex(tables.of(CLASSES));
  }

  hardwareOf(host: NodeRecord, rules: Iterable<TaintRuleRecord> = this.rules.byUid.values()): Hardware {
    // Within a pool, only the slices of the highest generation count.
    const slices = this.poolsOn(host.name).flatMap((pool) => {
      const all = [...this.slices.by('pool', pool)];
      const latest = all.reduce((highest, { generation }) => Math.max(highest, generation), -Infinity);
      return all.filter(({ generation }) => generation === latest).sort((a, b) => compareText(a.name, b.name));
    });
    return hardwareOf(host, slices, [...rules]);
  }

  /** The claims that may have devices on a node. */
  claimsOn(nodeName: string): ClaimRecord[] {
    return [...new Set(this.poolsOn(nodeName).flatMap((pool) => [...this.claims.by('pool', pool)]))];
  }

  claimsOf({ namespace, claims }: PodRecord): readonly UsedClaim[] {
    if (claims.length === 0 || !this.isReadable()) return NONE;
    return claims.flatMap((use) => {
      const claim = this.claims.named(use.claimName, namespace);
      return claim ? [{ use, claim }] : [];
    });
  }

  private isReadable(): boolean {
    return this.slices.status !== 'unread' && this.claims.status !== 'unread';
  }

  private poolsOn(nodeName: string): readonly string[] {
    const slices = this.slices.by('node', nodeName);
    return slices.size > 0 && this.isReadable() ? [...new Set([...slices].map(poolKey))].sort() : NONE;
  }
}
