import { useEffect } from 'react';
import type { Route } from '../routes.js';

const LEAVING = ['click', 'submit'];
const TAKING_OVER = ['wheel', 'touchstart', 'pointerdown', 'keydown'];

/** Puts Back at the place that was left. The browser cannot, since a view has no height until its answers arrive. */
export function useScrollMemory(route: Route): void {
  useEffect(() => {
    const stopping = new AbortController();
    const options = { capture: true, passive: true, signal: stopping.signal };
    const saved = (history.state as { scrollY?: number } | null)?.scrollY;
    const growth = new ResizeObserver(() => {
      scrollTo(0, saved ?? 0);
      if (Math.abs(scrollY - (saved ?? 0)) < 1) growth.disconnect();
    });
    if (saved !== undefined) growth.observe(document.querySelector('main') ?? document.body);
    for (const type of TAKING_OVER) addEventListener(type, () => growth.disconnect(), options);
    for (const type of LEAVING) addEventListener(type, () => history.replaceState({ scrollY }, ''), options);
    return () => {
      stopping.abort();
      growth.disconnect();
    };
  }, [route]);
}
