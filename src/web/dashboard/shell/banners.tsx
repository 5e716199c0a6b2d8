import { use, type ReactElement } from 'react';
import { ClustersContext, hasSynced, type Cluster } from '../fleet.js';
import { instant } from '../format.js';
import type { Connection } from '../gateway/connection.js';

interface BannersProps {
  readonly connection: Connection;
  readonly stale: readonly string[];
}

/** Says in words why what is on the screen may not be the present state. */
export function Banners({ connection, stale }: BannersProps): ReactElement {
  const clusters = use(ClustersContext);
  // Before the first sync the view itself says all this.
  const affected = clusters.some(hasSynced) ? clusters.filter(({ name }) => stale.includes(name)) : [];
  const warnings = [
    ...affected.map((cluster) => ({ title: headline(cluster), message: cluster.stateMessage })),
    ...clusters
      .filter(({ access }) => access.searching)
      .map(({ name }) => ({
        title: `Your namespaces in ${name} are still being looked for.`,
        message: 'Some of your pods may be left out until then. A namespace that you name is shown at once.',
      })),
    ...clusters.flatMap(({ name: cluster, staleFeatures }) =>
      staleFeatures.map(({ name, message }) => ({ title: `${staleness(name)} in ${cluster}.`, message })),
    ),
  ];
  return (
    <div role="alert" className="banners">
      {connection.phase === 'lost' ? (
        <p className="banner bad">
          <strong>Disconnected from the gateway.</strong> {lossOf(connection)}
        </p>
      ) : (
        warnings.map(({ title, message }) => (
          <p key={title} className="banner warn">
            <strong>{title}</strong> {message}
          </p>
        ))
      )}
    </div>
  );
}

/** A feature is named as in `DRA` or `jobs`. */
function staleness(feature: string): string {
  return `${feature.charAt(0).toUpperCase()}${feature.slice(1)} ${feature.endsWith('s') ? 'are' : 'is'} stale`;
}

function headline(cluster: Cluster): string {
  const { name, state, lastContactAt } = cluster;
  if (!hasSynced(cluster)) return `${name} has not synced, and is left out of every figure.`;
  if (state !== 'STALE') return `Your access to ${name} could not be checked, so it is left out of every figure.`;
  return `${name} is stale: this is its last known state${lastContactAt ? `, last heard at ${instant(lastContactAt)}` : ''}.`;
}

function lossOf({ heardAt, reason }: Extract<Connection, { phase: 'lost' }>): string {
  const sentences = [
    reason.replace(/[^.]$/, '$&.'),
    heardAt !== null && `This is the state as of ${instant(heardAt)}.`,
    'Trying again.',
    heardAt === null && reason === '' && 'If a proxy is in between, it has to pass WebSockets.',
  ];
  return sentences.filter(Boolean).join(' ');
}
