import { ApiError, type ClusterApi } from '../../src/kube/cluster-api.js';

/** Wraps a cluster so that a test can take it away, and bring it back with its history gone. */
export function faulty(api: ClusterApi, { down = false } = {}) {
  let connection = new AbortController();
  const listed = new Set();
  const check = (action: string) => {
    if (down) throw new ApiError('unavailable', `Cannot ${action}: it is down.`);
  };
  return {
    api: {
      version: (signal) => api.version(signal),
      identity: (signal) => api.identity(signal),
      resourcesAt: (path, signal) => api.resourcesAt(path, signal),
      async list(resource, request, signal) {
        check(`list ${resource.plural}`);
        if (request.limit > 1) listed.add(resource.plural);
        return api.list(resource, request, signal);
      },
      async watch(resource, request, signal) {
        check(`watch ${resource.plural}`);
        if (!listed.has(resource.plural)) throw new ApiError('expired', 'The history is gone.');
        const batches = await api.watch(resource, request, AbortSignal.any([signal, connection.signal]));
        return (async function* () {
          yield* batches;
          check(`watch ${resource.plural}`);
        })();
      },
    },
    fail() {
      down = true;
      connection.abort();
    },
    recover({ history = true } = {}) {
      if (down) connection = new AbortController();
      down = false;
      if (!history) listed.clear();
    },
  };
}
