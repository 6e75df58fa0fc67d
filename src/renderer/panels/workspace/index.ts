import { lazy } from 'react';
import { traceCommand } from '../../commands/command';
import type { Area } from '../panel';
import { addBookmark, stepBookmark } from './bookmark-actions';
import Bookmarks from './bookmarks';

const bookmarks = { menu: 'Go', section: 'bookmarks' } as const;

export const workspaceArea: Area = {
  panels: [
    {
      id: 'display',
      title: 'Rows and filters',
      group: 'Workspace',
      place: 'right',
      component: lazy(() => import('./display')),
    },
    { id: 'colours', title: 'Colours', group: 'Workspace', place: 'right', component: lazy(() => import('./colours')) },
    {
      id: 'bookmarks',
      title: 'Bookmarks',
      group: 'Workspace',
      place: 'right',
      // Not lazy: B must work at once, and while the server is out of reach.
      component: Bookmarks,
    },
    {
      id: 'storage',
      title: 'Storage',
      group: 'Workspace',
      place: 'below',
      standalone: true,
      component: lazy(() => import('./storage')),
    },
  ],
  commands: [
    traceCommand({ ...bookmarks, id: 'add-bookmark', title: 'Add a bookmark', keys: ['B'], run: addBookmark }),
    traceCommand({
      ...bookmarks,
      id: 'next-bookmark',
      title: 'Next bookmark',
      keys: ['N'],
      run: (session) => stepBookmark(session, 1),
    }),
    traceCommand({
      ...bookmarks,
      id: 'previous-bookmark',
      title: 'Previous bookmark',
      keys: ['Shift+N'],
      run: (session) => stepBookmark(session, -1),
    }),
  ],
};
