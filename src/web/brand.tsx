import { useEffect, useState, type ReactElement } from 'react';

/** The product's name, with a warning beside it when the data is made up. */
export function Brand({ endpoint }: { endpoint: string }): ReactElement {
  const [simulated, setSimulated] = useState(false);
  useEffect(() => {
    // A gateway that cannot be reached shows in the editor, which needs no second message here.
    isSimulated(endpoint).then(setSimulated, () => undefined);
  }, [endpoint]);

  return (
    <span className="brand">
      gpugraph
      {simulated && <span className="brand-notice">Simulated data</span>}
    </span>
  );
}

async function isSimulated(endpoint: string): Promise<boolean> {
  const response = await fetch(endpoint, {
    method: 'POST',
    headers: { 'content-type': 'application/json' },
    body: JSON.stringify({ query: '{ clusters { simulated } }' }),
  });
  const { data } = (await response.json()) as { data?: { clusters: { simulated: boolean }[] } | null };
  return data?.clusters.some(({ simulated }) => simulated) ?? false;
}
