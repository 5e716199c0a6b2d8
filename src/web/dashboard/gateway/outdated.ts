import { createContext, use, useLayoutEffect } from 'react';

/** Adds to the number of answers on show that were read before a gap, and have not been read again since. */
export const OutdatedContext = createContext<(change: 1 | -1) => void>(() => {});

/** It counts before the browser paints, so that no frame calls an old answer live. */
export function useOutdated(isOutdated: boolean): void {
  const count = use(OutdatedContext);
  useLayoutEffect(() => {
    if (!isOutdated) return undefined;
    count(1);
    return () => count(-1);
  }, [count, isOutdated]);
}
