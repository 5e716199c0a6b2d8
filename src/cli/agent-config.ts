/** The top-level keys for node agents: those of `gpugraph agent`, and how the gateway reaches agents. */
export const agentKeys = {};

/** Those under `clusters.NAME`. */
export const clusterAgentKeys = {};
