import type { ReactElement } from 'react';

/** The product's name, which leads to the dashboard, with a warning beside it when the data is made up. */
export function Brand({ simulated }: { simulated: boolean }): ReactElement {
  return (
    <span className="brand">
      <a href="./#/">gpugraph</a>
      {simulated && <span className="brand-notice">Simulated data</span>}
    </span>
  );
}
