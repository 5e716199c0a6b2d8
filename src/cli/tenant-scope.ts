import type { Limit, PodScope } from '../app/sources.js';

const WITHOUT_NODES =
  "so cards' models and sizes are unknown, and so is whether there is room. Shared cards may be miscounted.";

/** Lets a command make do with rights in some namespaces, and gathers what its answers then lack. */
export class TenantScope implements PodScope {
  private readonly limits = new Map<string, Limit>();

  constructor(
    readonly namespaces: readonly string[] | undefined,
    readonly watches: boolean,
  ) {}

  readonly onLimit = (limit: Limit): void => void this.limits.set(`${limit.cluster}/${limit.plural}`, limit);

  /** Whether the nodes of a cluster, and all that is on them, have been read. */
  readonly seesRoomIn = (cluster: string): boolean =>
    !this.limits.has(`${cluster}/nodes`) && !this.limits.has(`${cluster}/pods`);

  readonly sentences = (): string[] => {
    const all = [...this.limits.values()];
    return [...new Set(all.map(({ cluster }) => cluster))].sort().flatMap((cluster) => {
      const pods = this.limits.get(`${cluster}/pods`);
      const others = all
        .flatMap((it) => (it.cluster === cluster && it.plural !== 'nodes' && it.plural !== 'pods' ? it.plural : []))
        .sort();
      const lacksDra = others.includes('resourceclaims') || others.includes('resourceslices');
      return [
        this.limits.has(`${cluster}/nodes`) && `You may not list the nodes of ${cluster}, ${WITHOUT_NODES}`,
        pods &&
          !this.namespaces &&
          `You may not list all the pods of ${cluster}, so only the namespace ${pods.ownNamespace} is shown.`,
        others.length > 0 &&
          `Not read in ${cluster}, since you may not list them: ${others.join(', ')}.${lacksDra ? ' Any cards under DRA are left out.' : ''}`,
      ].filter((sentence) => typeof sentence === 'string');
    });
  };
}
