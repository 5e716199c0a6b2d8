import { PODS } from '../cards/kinds/pods.js';
import type { Tables } from '../../store/kind.js';

/** The first version whose scheduler reads the cordon annotation, as major and minor. */
const [MAJOR, MINOR] = [2, 10];
export const FIRST_HAMI_WITH_CORDONS = `${MAJOR}.${MINOR}`;

/** HAMi's scheduler pod also runs kube-scheduler, whose image has Kubernetes' version. */
const HAMI_IMAGE = /(?:^|\/)hami:v?(\d+)\.(\d+)\b/;

/** Whether HAMi heeds cordons, by the images of its running schedulers. Null when there is none, or they do not tell or agree. */
export function heedsCordons(tables: Tables): boolean | null {
  const verdicts = new Set<boolean | null>();
  for (const { labels, phase, containers } of tables.of(PODS).byUid.values()) {
    if (phase !== 'RUNNING' || labels['app.kubernetes.io/component'] !== 'hami-scheduler') continue;
    const version = containers.map(({ image }) => HAMI_IMAGE.exec(image ?? '')).find(Boolean);
    verdicts.add(version ? (Number(version[1]) - MAJOR || Number(version[2]) - MINOR) >= 0 : null);
  }
  const [verdict = null, ...others] = verdicts;
  return others.length > 0 ? null : verdict;
}
