import { once } from 'node:events';
import { buildSchema, parse } from 'graphql';
import { useServer } from 'graphql-ws/use/ws';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { WebSocket, WebSocketServer } from 'ws';
import { LIVE_PODS } from '../../../examples/clients/live-view.js';
import * as urql from '../../../examples/clients/urql.js';
import { serve } from '../../support/cli.js';
import { hasControlPlane, startControlPlane } from '../../support/servers/control-plane.js';
import { gpuNode, waitingPod } from '../../support/objects/objects.js';
import { freePorts, scratchFolder, startProcess } from '../../support/servers/processes.js';

vi.stubGlobal('WebSocket', WebSocket);

function follow(client, variables = {}) {
  const seen = { names: undefined, stale: undefined, errors: [] };
  const stop = urql.watch(client, LIVE_PODS, variables, {
    onView({ rows, synced, staleClusters }) {
      if (synced)
        Object.assign(seen, { names: [...rows.values()].map(({ name }) => name).sort(), stale: staleClusters });
    },
    onError: (error) => seen.errors.push(error.message),
  });
  onTestFinished(stop);
  return seen;
}

describe('the urql set-up', () => {
  it('runs against the demo as its usage says', async () => {
    const { url } = await serve(['--demo']);
    const program = startProcess(process.execPath, ['examples/clients/main.js', `${url}/graphql`]);
    onTestFinished(async () => void (await program.stop()));
    await program.until(() => program.output.stdout.includes(' pods\n'));
    expect(program.output.stdout).toMatch(
      /^Clusters: demo, demo-cloud, demo-eks, demo-gke\nConnected.\n[1-9]\d* pods\n/,
    );
  });

  it('follows a generated document, whatever its root field is called', async () => {
    const { url } = await serve(['--demo']);
    const { client, close } = urql.connect({ url: `${url}/graphql` });
    onTestFinished(close);
    const document = parse('subscription Nodes { liveNodes { reset synced removedIds upserted { id } } }');
    const view = await new Promise((resolve, onError) =>
      urql.watch(client, document, {}, { onView: resolve, onError }),
    );
    expect(view.rows.size).toBeGreaterThan(0);
  });

  it('does not take a refused request for news that every cluster is live', async () => {
    const { url } = await serve(['--demo']);
    const onStale = vi.fn();
    const { client } = urql.connect({ url: `${url}/graphql`, onStale });
    await expect(urql.query(client, '{ noSuchField }')).rejects.toThrow('noSuchField');
    expect(onStale).not.toHaveBeenCalled();
  });

  it("reports a field's error with its own batch alone", async () => {
    const server = new WebSocketServer({ host: '127.0.0.1', port: 0 });
    const schema = buildSchema(`type Query { unused: Int } type Subscription { live: Batch! }
      type Batch { removedIds: [ID!]! upserted: [Row!]! } type Row { id: ID! use: Int }`);
    async function* live() {
      for (const [id, use] of [1, new Error('Prometheus is down.'), 1, 1].entries())
        yield { live: { removedIds: [], upserted: [{ id, use }] } };
    }
    useServer({ schema, roots: { subscription: { live } } }, server);
    await once(server, 'listening');
    const { client, close } = urql.connect({ url: `http://127.0.0.1:${server.address().port}` });
    onTestFinished(async () => void (await close(), server.close()));
    const seen = { rows: 0, errors: [] };
    urql.watch(client, 'subscription { live { removedIds upserted { id use } } }', undefined, {
      onView: ({ rows }) => (seen.rows = rows.size),
      onError: ({ message }) => seen.errors.push(message),
    });
    await expect.poll(() => seen.rows).toBe(4);
    expect(seen.errors).toEqual([expect.stringContaining('Prometheus is down.')]);
  });

  it.skipIf(!hasControlPlane)(
    'stays right through changes, a silent gateway, a restart and a lost cluster',
    async () => {
      const plane = await startControlPlane();
      onTestFinished(plane.stop);
      const [, first, second] = await plane.createAll([gpuNode('alpha', ['A0']), waitingPod('a'), waitingPod('b')]);
      const config = scratchFolder().write('config.yaml', { auth: 'kubernetes', accessCacheMs: 300_000 });
      const args = ['--kubeconfig', plane.kubeconfig, '--config', config, '--port', String((await freePorts(1))[0])];
      const gateway = await serve(args);
      const state = { up: false, stale: undefined };
      const { client, close } = urql.connect({
        url: `${gateway.url}/graphql`,
        getToken: () => plane.tokens.admin,
        onConnection: (up) => (state.up = up),
        onStale: (clusters) => (state.stale = clusters),
        pingMs: 500,
      });
      onTestFinished(() => Promise.resolve(close()).catch(() => {}));
      const count = async () => (await urql.query(client, '{ pods { totalCount } }')).pods.totalCount;
      expect([await count(), state.stale]).toEqual([2, []]);

      const early = follow(client);
      await expect.poll(() => early.names).toEqual(['a', 'b']);
      const late = follow(client);
      await expect.poll(() => late.names).toEqual(['a', 'b']);
      const wrong = follow(client, { filter: { selector: 'a in (' } });
      await expect.poll(() => wrong.errors).toEqual([expect.stringContaining('selector')]);

      await plane.delete(first);
      await expect.poll(() => early.names).toEqual(['b']);
      expect(await count()).toBe(1);

      gateway.child.kill('SIGSTOP');
      await expect.poll(() => state.up).toBe(false);
      await gateway.stop('SIGKILL');
      await plane.delete(second);
      await plane.create(waitingPod('c'));
      await serve(args);
      await expect.poll(() => [state.up, early.names, late.names]).toEqual([true, ['c'], ['c']]);

      await count();
      await plane.stopApiServer();
      await expect.poll(() => early.stale).toEqual(['test']);
      expect([await count(), state.stale, early.errors]).toEqual([1, ['test'], []]);
    },
  );
});
