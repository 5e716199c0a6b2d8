import { parse } from 'graphql';
import { expect, it, onTestFinished, vi } from 'vitest';
import { WebSocket } from 'ws';
import { connect } from '../../../examples/react/src/gateway.js';
import { follow } from '../../../examples/react/src/live-view.js';
import { serve } from '../../support/cli.js';
import { gpuNode } from '../../support/objects/objects.js';
import { scratchFolder } from '../../support/servers/processes.js';

vi.stubGlobal('WebSocket', WebSocket);

const REFUSED = parse(`subscription {
  live: liveNodes(filter: { selector: "a in (" }) { reset synced removedIds staleClusters staleFeatures { message } upserted { id } }
}`);

it("the React example's live view goes on saying why it was refused, after its idle socket has closed", async () => {
  const { url } = await serve(['--snapshot', scratchFolder().write('a.json', gpuNode('n', ['a']))]);
  const gateway = connect(`${url}/graphql`);
  const closed = new Promise((resolve) => gateway.socket.on('closed', resolve));
  const views = [];
  onTestFinished(follow(gateway, REFUSED, {}, (view) => views.push(view)));
  await closed;
  expect(views.at(-1)).toEqual({ rows: null, isCurrent: false, warnings: [expect.stringMatching(/selector/i)] });
});
