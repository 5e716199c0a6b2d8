import type { V1Container, V1ContainerStatus, V1Node, V1ObjectMeta, V1Pod } from '@kubernetes/client-node';
import { isRecord } from '../base/json.js';

/** The client's types describe objects after its own decoding. On the wire, timestamps are still strings. */
type OnTheWire<T> = T extends Date
  ? string
  : T extends (infer Item)[]
    ? OnTheWire<Item>[]
    : T extends object
      ? { [Key in keyof T]: OnTheWire<T[Key]> }
      : T;

export type RawMetadata = OnTheWire<V1ObjectMeta> & { name: string; uid: string };

/** Any object that has a name and a UID. */
export interface RawObject {
  metadata: RawMetadata;
}

export type RawNode = OnTheWire<Omit<V1Node, 'metadata'>> & RawObject;
export type RawPod = OnTheWire<Omit<V1Pod, 'metadata'>> & RawObject;
export type RawContainer = OnTheWire<V1Container>;
export type RawContainerStatus = OnTheWire<V1ContainerStatus>;

export type StringMap = Readonly<Record<string, string>>;

export function isRawObject(value: unknown): value is RawObject {
  return (
    isRecord(value) &&
    isRecord(value.metadata) &&
    typeof value.metadata.name === 'string' &&
    typeof value.metadata.uid === 'string'
  );
}

/** Looks up a key that a user chose: `constructor` is a valid label, and must not be found on the prototype. */
export function own<T>(map: Readonly<Record<string, T>>, key: string): T | undefined {
  return Object.hasOwn(map, key) ? map[key] : undefined;
}

/** Milliseconds since the epoch, or null for a timestamp that is absent or unreadable. */
export function instantOf(timestamp: string | null | undefined): number | null {
  const instant = timestamp ? Date.parse(timestamp) : NaN;
  return Number.isNaN(instant) ? null : instant;
}

const NO_ENTRIES: StringMap = Object.freeze({});

/** Labels as text. A hand-written file may leave `8` or `true` unquoted, which YAML reads as something else. */
export function stringMap(value: unknown): StringMap {
  if (!isRecord(value)) return NO_ENTRIES;
  let allText = true;
  for (const key in value) allText &&= typeof value[key] === 'string';
  if (allText) return value as StringMap;
  const asText = (entry: unknown): string =>
    typeof entry === 'string' ? entry : entry === null ? '' : JSON.stringify(entry);
  return Object.fromEntries(Object.entries(value).map(([key, entry]) => [key, asText(entry)]));
}

/** On the mirror of a static pod. It holds the UID that the kubelet gave the pod. */
export const MIRROR_ANNOTATION = 'kubernetes.io/config.mirror';
