// Reads, from a series' own labels, which node and which card it is of.
import type { Node } from '../../cards/model/node.js';
import type { ClusterRecords } from '../telemetry.js';
import type { Series } from './answers.js';
import { NODE_LABELS, type NamingSeries } from './exporters.js';

/** What exporters write where the hardware gives no id. */
const NO_ID = /^(?:0*|N\/?A|unknown)$/i;
const MAX_ID_LENGTH = 256;

/** The name of a series' node, or else of the exporter's pod. */
export function hostOf({ labels }: Series): string | undefined {
  return firstLabel(labels, NODE_LABELS);
}

/** The node of a host's series. An exporter that is not told its node's name gives its own pod's. */
export function nodeCalled(records: ClusterRecords, host: string, series: readonly Series[]): Node | undefined {
  const exporterIn = ({ labels }: Series): string | [] =>
    records.podNamed(labels.namespace ?? '', host)?.record.nodeName ?? [];
  return records.node(host) ?? records.node(series.flatMap(exporterIn)[0] ?? '');
}

export function cardIdIn(labels: Series['labels'], { card }: NamingSeries): string | undefined {
  const id = firstLabel(labels, card);
  return id === undefined || id.length > MAX_ID_LENGTH || NO_ID.test(id) ? undefined : id;
}

export function cardIndexIn(labels: Series['labels'], { index }: NamingSeries): number | null {
  const place = labels[index];
  return place !== undefined && /^\d{1,4}$/.test(place) ? Number(place) : null;
}

export function firstLabel(labels: Series['labels'], names: readonly string[]): string | undefined {
  for (const name of names) if (labels[name] !== undefined) return labels[name];
  return undefined;
}
