import { useCallback, useState, type RefCallback } from 'react';

/** The width of the element that is given the ref, or 0 until it has been laid out. */
export function useWidth(): [number, RefCallback<Element>] {
  const [width, setWidth] = useState(0);
  const ref = useCallback((element: Element | null) => {
    if (!element) return undefined;
    const observer = new ResizeObserver(() => setWidth(element.clientWidth));
    observer.observe(element);
    return () => observer.disconnect();
  }, []);
  return [width, ref];
}
