import type { ReactElement } from 'react';

/** The product's name, with a warning beside it when the data is made up. */
export function Brand({ simulated }: { simulated: boolean }): ReactElement {
  return (
    <span className="brand">
      gpugraph
      {simulated && <span className="brand-notice">Simulated data</span>}
    </span>
  );
}
