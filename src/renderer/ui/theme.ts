import { create } from 'zustand';
import type { Theme } from '../../shared/view/palette';

const systemIsDark = matchMedia('(prefers-color-scheme: dark)');

export const useThemeChoice = create<{ choice: Theme | 'system'; system: Theme }>(() => ({
  choice: 'system',
  system: systemIsDark.matches ? 'dark' : 'light',
}));

function resolve({ choice, system } = useThemeChoice.getState()): Theme {
  return choice === 'system' ? system : choice;
}

export function useTheme(): Theme {
  return useThemeChoice(resolve);
}

function applyTheme(): void {
  document.documentElement.dataset.theme = resolve();
}

systemIsDark.addEventListener('change', ({ matches }) =>
  useThemeChoice.setState({ system: matches ? 'dark' : 'light' }),
);
useThemeChoice.subscribe(applyTheme);
applyTheme();
