import { isRecord } from '../../../base/json.js';
import { MIRROR_ANNOTATION } from '../../../kube/objects.js';
import { IDENTITY, keep, type Shape } from '../../../store/shape.js';
import { isCordonAnnotation } from '../providers/cordon-reason.js';
import { QUARANTINE_ANNOTATION } from '../providers/quarantine.js';
import { isPlacementAnnotation, isReadAnnotation } from '../providers/registry.js';
import { isJobAnnotation } from '../model/job-annotations.js';

export const OWNER_REFERENCES = keep('apiVersion', 'kind', 'name', 'uid', 'controller');

/** What is read of a node's or a pod's metadata. Foreign annotations can hold secrets. */
export const METADATA: Shape = { ...IDENTITY, ...keep('labels', 'creationTimestamp'), annotations: readAnnotations };

function readAnnotations(annotations: unknown): unknown {
  return isRecord(annotations)
    ? Object.fromEntries(
        Object.entries(annotations).filter(
          ([key]) =>
            key === MIRROR_ANNOTATION ||
            key === QUARANTINE_ANNOTATION ||
            isReadAnnotation(key) ||
            isPlacementAnnotation(key) ||
            isJobAnnotation(key) ||
            isCordonAnnotation(key),
        ),
      )
    : undefined;
}
