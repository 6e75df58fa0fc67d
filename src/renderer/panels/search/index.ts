import { lazy } from 'react';
import { traceCommand } from '../../commands/command';
import type { Session } from '../../store/session';
import type { Area } from '../panel';
import { SEARCH_BOX, stepToMatch } from './stepping';

const finding = { menu: 'Go', section: 'search' } as const;
const isSearching = ({ store }: Session) => store.getState().search !== '';

export const searchArea: Area = {
  panels: [
    {
      id: 'matches',
      title: 'Matches',
      group: 'Workspace',
      place: 'below',
      needs: 'events',
      component: lazy(() => import('./matches')),
    },
  ],
  toolbar: [lazy(() => import('./search-box'))],
  commands: [
    traceCommand({
      ...finding,
      id: 'search',
      title: 'Search',
      keys: ['CmdOrCtrl+F', '/'],
      enabled: ({ store }) => !store.getState().definitions?.isProfile,
      run() {
        const box = document.getElementById(SEARCH_BOX) as HTMLInputElement | null;
        box?.focus();
        box?.select();
      },
    }),
    traceCommand({
      ...finding,
      id: 'next-match',
      title: 'Next match',
      keys: ['CmdOrCtrl+G', 'F3'],
      enabled: isSearching,
      run: (session) => stepToMatch(session, 1),
    }),
    traceCommand({
      ...finding,
      id: 'previous-match',
      title: 'Previous match',
      keys: ['CmdOrCtrl+Shift+G', 'Shift+F3'],
      enabled: isSearching,
      run: (session) => stepToMatch(session, -1),
    }),
  ],
};
