import type { RawObject, StringMap } from '../../../kube/objects.js';
import { watchedKind, type DirtyKey, type StoredRecord, type WatchedKind } from '../../../store/kind.js';
import { keep } from '../../../store/shape.js';
import type { ProviderSettings } from '../../cards/providers/provider.js';
import { attributionOf } from '../marks.js';
import type { Attribution } from '../model/records.js';
import { marksOf } from './reading.js';

export interface NamespaceRecord extends StoredRecord, Attribution {
  readonly labels: StringMap;
}

const touched = ({ name }: NamespaceRecord): DirtyKey => `namespace/${name}`;

export const NAMESPACES: WatchedKind<RawObject, NamespaceRecord> = watchedKind({
  group: '',
  kind: 'Namespace',
  plural: 'namespaces',
  versions: ['v1'],
  namespaced: false,
  need: { feature: 'jobs', without: 'A job that names no owner or team does not get those of its namespace.' },
  shape: { metadata: keep('name', 'uid', 'labels') },
  project({ metadata }, _, settings: ProviderSettings) {
    const marks = marksOf(metadata);
    const { owner, team } = attributionOf(marks, settings);
    return { uid: metadata.uid, name: metadata.name, labels: marks.labels, owner, team };
  },
  touches: (record) => [touched(record)],
  touchesAll: (tables) => [...tables.of(NAMESPACES).byUid.values()].map(touched),
});
