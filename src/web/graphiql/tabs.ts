import type { Storage } from '@graphiql/toolkit';
import { linkedTabs } from '../graphiql-link.js';

const EXAMPLES = import.meta.glob<string>('../examples/*.graphql', { query: '?raw', import: 'default', eager: true });
const CUT_LINK = `# This link was cut short or edited,
# so its operations cannot be read.
# Copy all of it, or press
# "Open in GraphiQL" again.
`;

/** The tabs to start with, and where their edits are kept. Without a link they are the examples, in GraphiQL's own storage. */
export function tabsAt(fragment: string, hasCosts: boolean): { defaultTabs: { query: string }[]; storage?: Storage } {
  const linked = linkedTabs(fragment) ?? [{ query: CUT_LINK }];
  if (linked.length > 0) return { defaultTabs: linked, storage: storageOf(fragment) };
  const examples = Object.values(EXAMPLES).filter((query) => hasCosts || !query.includes('costPerHour'));
  return { defaultTabs: examples.map((query) => ({ query })) };
}

/** By link, what has been edited on this page. It outlasts the editor, which is made anew for each caller. */
const edits = new Map<string, Map<string, string>>();

/**
 * Saved tabs would win over those of a link, and must not be overwritten by them. So each link has a storage of its own,
 * which lasts as long as the browser's tab.
 */
function storageOf(fragment: string): Storage {
  const key = `gpugraph:link:${fragment}`;
  const items = edits.get(key) ?? restored(key);
  edits.set(key, items);
  function save(): void {
    try {
      sessionStorage.setItem(key, JSON.stringify([...items]));
    } catch {
      // Where storage is blocked or full, edits last as long as the page.
    }
  }
  return {
    get length() {
      return items.size;
    },
    getItem: (name) => items.get(name) ?? null,
    setItem(name, value) {
      items.set(name, value);
      save();
    },
    removeItem(name) {
      if (items.delete(name)) save();
    },
    clear() {
      items.clear();
      save();
    },
  };
}

function restored(key: string): Map<string, string> {
  try {
    return new Map(JSON.parse(sessionStorage.getItem(key) ?? '[]') as [string, string][]);
  } catch {
    return new Map();
  }
}
