import { savedTheme } from '../dashboard/shell/theme.js';

/** Where GraphiQL keeps its own theme, beside its other settings. */
const SETTINGS = 'graphiql:settings';
const LAST_CARRIED = 'gpugraph:graphiql-theme';

/** Carries each new choice of theme in the dashboard over. A later one in GraphiQL's settings stands. Returns the way to stop. */
export function followDashboardTheme(): () => void {
  carryOver();
  addEventListener('storage', carryOver);
  return () => removeEventListener('storage', carryOver);
}

function carryOver(): void {
  const theme = savedTheme();
  try {
    if (theme === (localStorage.getItem(LAST_CARRIED) ?? 'system')) return;
    localStorage.setItem(LAST_CARRIED, theme);
    const settings = JSON.parse(localStorage.getItem(SETTINGS) ?? '{}') as object;
    localStorage.setItem(SETTINGS, JSON.stringify({ ...settings, theme: theme === 'system' ? 'auto' : theme }));
  } catch {
    // Where storage is blocked, the dashboard has saved no choice either.
    return;
  }
  // A page is not told of its own writes.
  dispatchEvent(new StorageEvent('storage', { key: SETTINGS }));
}
