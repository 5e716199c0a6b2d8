import { createContext, use, useMemo, useSyncExternalStore, type ComponentProps, type ReactElement } from 'react';
import { fragmentOf, routeOf, type Params, type Path, type Route } from './routes.js';

export const RouteContext = createContext<Route>({ path: [], params: {} });

function onNavigation(listener: () => void): () => void {
  addEventListener('hashchange', listener);
  return () => removeEventListener('hashchange', listener);
}

export function useLocation(): Route {
  const fragment = useSyncExternalStore(onNavigation, () => location.hash);
  return useMemo(() => routeOf(fragment), [fragment]);
}

export function useParams(): Params {
  return use(RouteContext).params;
}

/** Changes the present view, without a step in the history. A list goes back to its first page. */
export function setParams(changes: Params): void {
  const { path, params } = routeOf(location.hash);
  location.replace(fragmentOf({ path, params: { ...params, after: undefined, ...changes } }));
}

interface LinkProps extends Omit<ComponentProps<'a'>, 'href'> {
  readonly to: Path;
  readonly params?: Params;
}

/** The choice of cluster goes along from view to view. */
export function Link({ to, params, ...rest }: LinkProps): ReactElement {
  const { cluster } = useParams();
  return <a href={fragmentOf({ path: to, params: { cluster, ...params } })} {...rest} />;
}
