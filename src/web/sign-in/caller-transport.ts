import type { Transport } from '@graphiql/toolkit';

export interface ClosableTransport {
  readonly transport: Transport;
  close(): void;
}

type Credentials = Record<string, string>;

/**
 * A socket has one caller for its whole life. So an operation with an `authorization` of its own in GraphiQL's Headers gets
 * a transport of its own, and a subscription then runs as the same caller as a query would.
 */
export function perCaller(own: Credentials, open: (credentials: Credentials) => ClosableTransport): ClosableTransport {
  const usual = open(own);
  const others = new Map<string, ClosableTransport>();

  const send: Transport['send'] = (request) => {
    const entries = Object.entries(request.headers ?? {});
    const [, authorization] = entries.find(([name]) => name.toLowerCase() === 'authorization') ?? [];
    if (authorization === undefined) return usual.transport.send(request);
    const other = others.get(authorization) ?? open({ authorization });
    others.set(authorization, other);
    const headers = Object.fromEntries(entries.filter(([name]) => name.toLowerCase() !== 'authorization'));
    return other.transport.send({ ...request, headers });
  };

  return {
    transport: new Proxy(usual.transport, { get: (target, key) => (key === 'send' ? send : target[key as 'url']) }),
    close: () => [usual, ...others.values()].forEach((each) => each.close()),
  };
}
