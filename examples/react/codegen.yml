# The schema comes from a running gateway, so it has the fields of other subgraphs too.
schema: ${GPUGRAPH_URL:http://127.0.0.1:4000}/graphql
generates:
  src/generated/:
    documents: src/*.tsx
    preset: client
    presetConfig: { fragmentMasking: false }
    config:
      useTypeImports: true
      enumsAsTypes: true
      onlyOperationTypes: true
      # A scalar that is not listed is then an error, and not silently `unknown`.
      strictScalars: true
      scalars: { DateTime: string, LabelSelector: string, WatchRevision: string }
