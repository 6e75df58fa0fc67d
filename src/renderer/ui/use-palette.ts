import { useMemo } from 'react';
import { useStore } from 'zustand';
import { type Palette, paletteOf } from '../../shared/view/palette';
import type { Session } from '../store/session';
import { useTheme } from './theme';

/** The timeline's colours, with the user's own. */
export function usePalette(session: Session): Palette {
  const theme = useTheme();
  const colours = useStore(session.store, (state) => state.view.colours);
  const costliest = useStore(session.store, (state) => state.hints?.costliest);
  return useMemo(() => paletteOf(theme, colours, costliest), [theme, colours, costliest]);
}
