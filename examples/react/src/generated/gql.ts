/* eslint-disable */
import * as types from './graphql';
import type { TypedDocumentNode as DocumentNode } from '@graphql-typed-document-node/core';

/**
 * Map of all GraphQL operations in the project.
 *
 * This map has several performance disadvantages:
 * 1. It is not tree-shakeable, so it will include all operations in the project.
 * 2. It is not minifiable, so the string of a GraphQL query will be multiple times inside the bundle.
 * 3. It does not support dead code elimination, so it will add unused operations.
 *
 * Therefore it is highly recommended to use the babel or swc plugin for production.
 * Learn more about it here: https://the-guild.dev/graphql/codegen/plugins/presets/preset-client#reducing-bundle-size
 */
type Documents = {
    "\n  query NodeCards($id: ID!) {\n    clusterNode(id: $id) {\n      id\n      capacity {\n        usableCards\n        unhealthyCards\n      }\n    }\n  }\n": typeof types.NodeCardsDocument,
    "\n  query NodeMemory($id: ID!) {\n    clusterNode(id: $id) {\n      id\n      capacity {\n        memoryMiB\n        freeMemoryMiB\n      }\n    }\n  }\n": typeof types.NodeMemoryDocument,
    "\n  subscription Issues {\n    live: liveHealthIssues {\n      reset\n      synced\n      removedIds\n      staleClusters\n      staleFeatures {\n        message\n      }\n      upserted {\n        id\n        severity\n        summary\n        node {\n          id\n          name\n        }\n      }\n    }\n  }\n": typeof types.IssuesDocument,
    "\n  subscription Jobs($search: String) {\n    live: liveGpuJobs(filter: { search: $search }) {\n      reset\n      synced\n      removedIds\n      staleClusters\n      staleFeatures {\n        message\n      }\n      upserted {\n        id\n        namespace\n        name\n        state\n        cards\n        waitingCards\n        createdAt\n      }\n    }\n  }\n": typeof types.JobsDocument,
    "\n  subscription Nodes($search: String) {\n    live: liveNodes(filter: { search: $search }) {\n      reset\n      synced\n      removedIds\n      staleClusters\n      staleFeatures {\n        message\n      }\n      upserted {\n        id\n        name\n        cluster {\n          id\n          name\n        }\n        capacity {\n          cards\n          emptyCards\n        }\n      }\n    }\n  }\n": typeof types.NodesDocument,
};
const documents: Documents = {
    "\n  query NodeCards($id: ID!) {\n    clusterNode(id: $id) {\n      id\n      capacity {\n        usableCards\n        unhealthyCards\n      }\n    }\n  }\n": types.NodeCardsDocument,
    "\n  query NodeMemory($id: ID!) {\n    clusterNode(id: $id) {\n      id\n      capacity {\n        memoryMiB\n        freeMemoryMiB\n      }\n    }\n  }\n": types.NodeMemoryDocument,
    "\n  subscription Issues {\n    live: liveHealthIssues {\n      reset\n      synced\n      removedIds\n      staleClusters\n      staleFeatures {\n        message\n      }\n      upserted {\n        id\n        severity\n        summary\n        node {\n          id\n          name\n        }\n      }\n    }\n  }\n": types.IssuesDocument,
    "\n  subscription Jobs($search: String) {\n    live: liveGpuJobs(filter: { search: $search }) {\n      reset\n      synced\n      removedIds\n      staleClusters\n      staleFeatures {\n        message\n      }\n      upserted {\n        id\n        namespace\n        name\n        state\n        cards\n        waitingCards\n        createdAt\n      }\n    }\n  }\n": types.JobsDocument,
    "\n  subscription Nodes($search: String) {\n    live: liveNodes(filter: { search: $search }) {\n      reset\n      synced\n      removedIds\n      staleClusters\n      staleFeatures {\n        message\n      }\n      upserted {\n        id\n        name\n        cluster {\n          id\n          name\n        }\n        capacity {\n          cards\n          emptyCards\n        }\n      }\n    }\n  }\n": types.NodesDocument,
};

/**
 * The graphql function is used to parse GraphQL queries into a document that can be used by GraphQL clients.
 *
 *
 * @example
 * ```ts
 * const query = graphql(`query GetUser($id: ID!) { user(id: $id) { name } }`);
 * ```
 *
 * The query argument is unknown!
 * Please regenerate the types.
 */
export function graphql(source: string): unknown;

/**
 * The graphql function is used to parse GraphQL queries into a document that can be used by GraphQL clients.
 */
export function graphql(source: "\n  query NodeCards($id: ID!) {\n    clusterNode(id: $id) {\n      id\n      capacity {\n        usableCards\n        unhealthyCards\n      }\n    }\n  }\n"): (typeof documents)["\n  query NodeCards($id: ID!) {\n    clusterNode(id: $id) {\n      id\n      capacity {\n        usableCards\n        unhealthyCards\n      }\n    }\n  }\n"];
/**
 * The graphql function is used to parse GraphQL queries into a document that can be used by GraphQL clients.
 */
export function graphql(source: "\n  query NodeMemory($id: ID!) {\n    clusterNode(id: $id) {\n      id\n      capacity {\n        memoryMiB\n        freeMemoryMiB\n      }\n    }\n  }\n"): (typeof documents)["\n  query NodeMemory($id: ID!) {\n    clusterNode(id: $id) {\n      id\n      capacity {\n        memoryMiB\n        freeMemoryMiB\n      }\n    }\n  }\n"];
/**
 * The graphql function is used to parse GraphQL queries into a document that can be used by GraphQL clients.
 */
export function graphql(source: "\n  subscription Issues {\n    live: liveHealthIssues {\n      reset\n      synced\n      removedIds\n      staleClusters\n      staleFeatures {\n        message\n      }\n      upserted {\n        id\n        severity\n        summary\n        node {\n          id\n          name\n        }\n      }\n    }\n  }\n"): (typeof documents)["\n  subscription Issues {\n    live: liveHealthIssues {\n      reset\n      synced\n      removedIds\n      staleClusters\n      staleFeatures {\n        message\n      }\n      upserted {\n        id\n        severity\n        summary\n        node {\n          id\n          name\n        }\n      }\n    }\n  }\n"];
/**
 * The graphql function is used to parse GraphQL queries into a document that can be used by GraphQL clients.
 */
export function graphql(source: "\n  subscription Jobs($search: String) {\n    live: liveGpuJobs(filter: { search: $search }) {\n      reset\n      synced\n      removedIds\n      staleClusters\n      staleFeatures {\n        message\n      }\n      upserted {\n        id\n        namespace\n        name\n        state\n        cards\n        waitingCards\n        createdAt\n      }\n    }\n  }\n"): (typeof documents)["\n  subscription Jobs($search: String) {\n    live: liveGpuJobs(filter: { search: $search }) {\n      reset\n      synced\n      removedIds\n      staleClusters\n      staleFeatures {\n        message\n      }\n      upserted {\n        id\n        namespace\n        name\n        state\n        cards\n        waitingCards\n        createdAt\n      }\n    }\n  }\n"];
/**
 * The graphql function is used to parse GraphQL queries into a document that can be used by GraphQL clients.
 */
export function graphql(source: "\n  subscription Nodes($search: String) {\n    live: liveNodes(filter: { search: $search }) {\n      reset\n      synced\n      removedIds\n      staleClusters\n      staleFeatures {\n        message\n      }\n      upserted {\n        id\n        name\n        cluster {\n          id\n          name\n        }\n        capacity {\n          cards\n          emptyCards\n        }\n      }\n    }\n  }\n"): (typeof documents)["\n  subscription Nodes($search: String) {\n    live: liveNodes(filter: { search: $search }) {\n      reset\n      synced\n      removedIds\n      staleClusters\n      staleFeatures {\n        message\n      }\n      upserted {\n        id\n        name\n        cluster {\n          id\n          name\n        }\n        capacity {\n          cards\n          emptyCards\n        }\n      }\n    }\n  }\n"];

export function graphql(source: string) {
  return (documents as any)[source] ?? {};
}

export type DocumentType<TDocumentNode extends DocumentNode<any, any>> = TDocumentNode extends DocumentNode<  infer TType,  any>  ? TType  : never;