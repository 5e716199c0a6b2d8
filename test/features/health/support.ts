import { expect } from 'vitest';
import { HealthIndex } from '../../../src/features/health/health-index.js';
import { indexOf, startGraph } from '../../support/graph.js';

const FIELDS = `id kind severity cards code since summary advice stillSchedulable
  node { name } device { uuid } signals { source message since } jobs { name }`;

/** A graph whose node `n` has these errors from its exporter. */
export async function startHealth(objects, errors = null) {
  const graph = await startGraph(objects);
  const health = graph.fleet.cluster('test').store.derived(HealthIndex);
  health.setCardErrors('n', errors);
  return {
    ...graph,
    health,
    /** Has the exporter name the cards of `n`, each with the pod that holds it. */
    exportCards(holders, suspects = []) {
      const cards = holders.map((name, index) => ({
        vendor: 'NVIDIA',
        uuid: `GPU-${index}`,
        aliases: [],
        index,
        sliced: false,
        suspect: suspects.includes(index),
        holders: name ? [{ podUid: `uid-default-${name}`, container: 'main', profile: null }] : [],
      }));
      indexOf(graph.fleet).setExportedCards('n', cards);
    },
    async issues() {
      const { items } = (await graph.query(`{ healthIssues { items { ${FIELDS} } } }`)).healthIssues;
      expect(graph.internalErrors).toEqual([]);
      return items.map((issue) => ({
        ...issue,
        device: issue.device?.uuid ?? null,
        jobs: issue.jobs.map(({ name }) => name),
        sources: issue.signals.map(({ source }) => source),
      }));
    },
  };
}

export const issuesOf = async (objects, errors?) => (await startHealth([objects].flat(), errors)).issues();
