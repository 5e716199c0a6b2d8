export interface GatewayFacts {
  readonly simulated: boolean;
  /** The example subgraph, or one like it, is composed. */
  readonly hasCosts: boolean;
}

interface Answer {
  data?: { clusters: { simulated: boolean }[]; __type: { fields: { name: string }[] } } | null;
}

/** A gateway that cannot be reached shows in the editor, so that needs no second message here. */
export async function gatewayFacts(endpoint: string, headers: Record<string, string>): Promise<GatewayFacts> {
  const { data } = await fetch(endpoint, {
    method: 'POST',
    headers: { ...headers, 'content-type': 'application/json' },
    body: JSON.stringify({ query: '{ clusters { simulated } __type(name: "Pod") { fields { name } } }' }),
    signal: AbortSignal.timeout(3_000),
  })
    .then((response) => response.json() as Promise<Answer>)
    .catch((): Answer => ({}));
  return {
    simulated: data?.clusters.some(({ simulated }) => simulated) ?? false,
    hasCosts: data?.__type.fields.some(({ name }) => name === 'costPerHour') ?? false,
  };
}
