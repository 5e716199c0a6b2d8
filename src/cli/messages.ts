import type { Response, StaleFeature } from '../index.js';
import { noticeText, printMessage } from './terminal.js';

/** Prints each warning once for as long as it holds. */
export class Messages {
  private told = new Set<string>();
  private hadOutage = false;

  /** Prints at once what a cluster has to tell, so that the next report does not repeat it. */
  readonly notice = (cluster: string, message: string): void => {
    printMessage(noticeText(cluster, message));
    this.told.add(noticeText(cluster, message));
  };

  /** Takes all that holds now. When the last of the `outages` is over, it says so. */
  report(warnings: readonly string[], outages: readonly string[] = []): void {
    const current = new Set([...outages, ...warnings]);
    for (const message of current) if (!this.told.has(message)) printMessage(message);
    if (outages.length === 0 && this.hadOutage) printMessage('All is up to date again.');
    [this.told, this.hadOutage] = [current, outages.length > 0];
  }

  /** Reports a single response's warnings, and gives what is stale among `clusters`, or in any. */
  reportOn(
    extensions: Response<unknown>['extensions'],
    clusters: readonly string[] | undefined,
    more: readonly string[] = [],
  ): { staleClusters: string[]; staleFeatures: StaleFeature[] } {
    const isAsked = (cluster: string): boolean => clusters?.includes(cluster) ?? true;
    const staleClusters = extensions?.staleClusters?.filter(isAsked) ?? [];
    const staleFeatures = extensions?.staleFeatures?.filter(({ cluster }) => isAsked(cluster)) ?? [];
    const stale = `These clusters are not live, so the answer may be old or leave them out: ${staleClusters.join(', ')}.`;
    this.report([
      ...more,
      ...(extensions?.warnings ?? []),
      ...staleFeatureLines(staleFeatures),
      ...(staleClusters.length > 0 ? [stale] : []),
    ]);
    return { staleClusters, staleFeatures };
  }
}

/** The cause has a line of its own, which is the same as the cluster's notice of it, and so is printed only once. */
export function staleFeatureLines(features: readonly StaleFeature[] = []): string[] {
  return features.flatMap(({ cluster, name, message }) => [
    `${name} is stale in the cluster ${cluster}, so the answer may be old or incomplete.`,
    noticeText(cluster, message),
  ]);
}
