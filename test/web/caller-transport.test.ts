import { expect, it } from 'vitest';
import { perCaller } from '../../src/web/sign-in/caller-transport.js';

it('gives an authorization in Headers a transport of its own, and so a socket', () => {
  const opened = [];
  const { transport, close } = perCaller({ authorization: 'Bearer own' }, ({ authorization }) => {
    const each = { authorization, sent: [], closed: false };
    opened.push(each);
    return { transport: { send: ({ headers }) => each.sent.push(headers) }, close: () => (each.closed = true) };
  });
  for (const headers of [{ a: '1' }, { Authorization: 'Bearer other', b: '2' }, { authorization: 'Bearer other' }])
    transport.send({ query: 'subscription { a }', headers });
  close();
  expect(opened).toEqual([
    { authorization: 'Bearer own', sent: [{ a: '1' }], closed: true },
    { authorization: 'Bearer other', sent: [{ b: '2' }, {}], closed: true },
  ]);
});
