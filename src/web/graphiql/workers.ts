// As `graphiql/setup-workers/vite`, but with our own worker for GraphQL. Both Monaco packages come with GraphiQL.
import EditorWorker from 'monaco-editor/editor/editor.worker.js?worker';
import JsonWorker from 'monaco-editor/languages/features/json/json.worker.js?worker';
import GraphQLWorker from './graphql-worker.js?worker';

Object.assign(globalThis, {
  MonacoEnvironment: {
    getWorker(_id: string, label: string): Worker {
      if (label === 'graphql') return new GraphQLWorker();
      return label === 'json' ? new JsonWorker() : new EditorWorker();
    },
  },
});
