/** One tab of GraphiQL. */
export interface Tab {
  readonly query: string;
  /** As JSON. */
  readonly variables: string;
}

/** The tabs go in the fragment, which reaches no server or log. GraphiQL shows them, and runs none by itself. */
export function graphiqlLink(tabs: readonly Tab[]): string {
  return `graphiql#${new URLSearchParams({ tabs: JSON.stringify(tabs) }).toString()}`;
}

/** The tabs of a link. An address that is no link has none, and a link that was cut short or edited gives null. */
export function linkedTabs(fragment: string): Tab[] | null {
  try {
    const tabs = JSON.parse(new URLSearchParams(fragment.slice(1)).get('tabs') ?? '[]') as Record<keyof Tab, unknown>[];
    const whole = tabs.flatMap(({ query, variables }) =>
      typeof query === 'string' && typeof variables === 'string' ? [{ query, variables }] : [],
    );
    return whole.length === tabs.length ? whole : null;
  } catch {
    return null;
  }
}
