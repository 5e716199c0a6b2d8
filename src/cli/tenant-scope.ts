import type { Limit, PodScope } from '../app/sources.js';

const WITHOUT_NODES = {
  pods: "so cards' models and sizes are unknown. CARDS leaves out any share of a card that depends on its size.",
  jobs: "so cards' models are unknown, and so is whether there is room.",
};

/** Lets a command make do with rights in some namespaces, and gathers what its answers then lack. */
export class TenantScope implements PodScope {
  private readonly limits = new Map<string, Limit>();

  /** A list of pods has a warning of its own for each kind that it lacks. Jobs can lack twenty, which get one together. */
  constructor(
    private readonly about: 'pods' | 'jobs',
    readonly namespaces: readonly string[] | undefined,
    readonly watches: boolean,
  ) {}

  get gathersKinds(): boolean {
    return this.about === 'jobs';
  }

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
      return [
        this.limits.has(`${cluster}/nodes`) && `You may not list the nodes of ${cluster}, ${WITHOUT_NODES[this.about]}`,
        pods &&
          !this.namespaces &&
          `You may not list all the pods of ${cluster}, so only the namespace ${pods.ownNamespace} is shown.`,
        others.length > 0 && `Not read in ${cluster}, since you may not list them: ${others.join(', ')}.`,
      ].filter((sentence) => typeof sentence === 'string');
    });
  };
}
