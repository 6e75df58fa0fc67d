import { lazy } from 'react';
import { traceCommand } from '../../commands/command';
import type { Area } from '../panel';
import { askWhySelected, goToStretch, stepAlongPath } from './trails';

const linkStep = (step: 1 | -1, id: string, title: string, key: string) =>
  traceCommand({
    id,
    title,
    menu: 'Analysis',
    section: 'why',
    keys: [key],
    enabled: ({ store }) => (store.getState().trail?.stretches.length ?? 0) > 1,
    run: (session) => goToStretch(session, (session.store.getState().trail?.current ?? 0) + step),
  });

const pathStep = (direction: 'earlier' | 'later', title: string, key: string) =>
  traceCommand({
    id: `critical-path:${direction}`,
    title,
    menu: 'Analysis',
    section: 'critical-path',
    keys: [key],
    run: (session) => stepAlongPath(session, direction),
  });

export const causesArea: Area = {
  panels: [
    {
      id: 'critical-path',
      title: 'Critical path',
      group: 'Waiting',
      place: 'below',
      jobs: ['diagnose', 'gpu', 'compare'],
      component: lazy(() => import('./critical-path')),
    },
    {
      id: 'delay-costs',
      title: 'Delay costs',
      group: 'Waiting',
      place: 'below',
      jobs: ['diagnose'],
      component: lazy(() => import('./delay-costs')),
    },
    { id: 'why', title: 'Why?', group: 'Waiting', place: 'right', component: lazy(() => import('./why')) },
  ],
  commands: [
    traceCommand({
      id: 'why',
      title: 'Why did this call wait?',
      menu: 'Analysis',
      section: 'why',
      keys: ['Y'],
      run: askWhySelected,
    }),
    linkStep(1, 'why:cause', 'Step to the cause', ','),
    linkStep(-1, 'why:effect', 'Step to the effect', '.'),
    pathStep('later', 'Next piece of the critical path', 'C'),
    pathStep('earlier', 'Previous piece of the critical path', 'Shift+C'),
  ],
  details: [lazy(() => import('./wait-causes'))],
};
