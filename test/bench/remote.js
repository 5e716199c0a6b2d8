// Another team's subgraph, which adds a field to pods and to cards. Its own cost is not counted.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { buildSubgraphSchema } from '@apollo/subgraph';
import { execute, parse } from 'graphql';
import { answerCalls } from './ipc.js';

const schema = buildSubgraphSchema({
  typeDefs: parse(`
    extend schema @link(url: "https://specs.apollo.dev/federation/v2.4", import: ["@key"])
    type Device @key(fields: "id") { id: ID!, rack: String }
    type Pod @key(fields: "id") { id: ID!, owner: String }`),
  resolvers: {
    Device: { rack: ({ id }) => `rack-${id.slice(-3)}` },
    Pod: { owner: ({ id }) => `team-${id.slice(-3)}` },
  },
});

const server = createServer(async (request, response) => {
  const { query, variables } = await json(request);
  const result = await execute({ schema, document: parse(query), variableValues: variables });
  response.setHeader('content-type', 'application/json').end(JSON.stringify(result));
});
server.keepAliveTimeout = 0;
await once(server.listen(0, '127.0.0.1'), 'listening');
answerCalls({ ready: () => `http://127.0.0.1:${server.address().port}/` });
