/** The CRD of an object's kind. It takes any fields, since upstream's own schemas are not shipped. */
export function definitionOf({ apiVersion, kind, metadata, status }, plural = `${kind.toLowerCase()}s`) {
  const [group, name] = apiVersion.split('/');
  const schema = { openAPIV3Schema: { type: 'object', 'x-kubernetes-preserve-unknown-fields': true } };
  return {
    apiVersion: 'apiextensions.k8s.io/v1',
    kind: 'CustomResourceDefinition',
    metadata: {
      name: `${plural}.${group}`,
    },
    spec: {
      group,
      scope: metadata.namespace ? 'Namespaced' : 'Cluster',
      names: { kind, plural },
      versions: [{ name, served: true, storage: true, schema, subresources: status ? { status: {} } : undefined }],
    },
  };
}
