// The editor's worker for GraphQL, which also makes the JSON schema that variables are checked against.
import { initialize } from 'monaco-editor/editor/editor.worker.js';
import { GraphQLWorker } from 'monaco-graphql/esm/GraphQLWorker.js';
import { withDefaultsOptional } from './variables-schema.js';

type Arguments = ConstructorParameters<typeof GraphQLWorker>;

initialize((context: Arguments[0], data: Arguments[1]) => {
  const worker = new GraphQLWorker(context, data);
  const schemaOf = worker.doGetVariablesJSONSchema.bind(worker);
  worker.doGetVariablesJSONSchema = async (uri) => {
    const model = context.getMirrorModels().find((it) => it.uri.toString() === uri);
    const text = model?.getValue() ?? '';
    const schema = await schemaOf(uri);
    return schema ? withDefaultsOptional(schema, text) : null;
  };
  return worker;
});
