export const THEMES = { system: 'Auto', light: 'Light', dark: 'Dark' };
export type Theme = keyof typeof THEMES;

const KEY = 'gpugraph:theme';

// A browser that blocks storage throws on any use of it. The choice then lasts as long as the page.

export function savedTheme(): Theme {
  try {
    const theme = localStorage.getItem(KEY);
    return theme === 'light' || theme === 'dark' ? theme : 'system';
  } catch {
    return 'system';
  }
}

export function applyTheme(theme: Theme): void {
  document.documentElement.dataset.theme = theme;
  try {
    localStorage.setItem(KEY, theme);
  } catch {
    return;
  }
}
