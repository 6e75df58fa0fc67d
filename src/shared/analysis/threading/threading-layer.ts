import { defineLayer } from '../layer';
import { communicationLayer } from '../matching/communication-layer';
import { findTaskInstances, type TaskInstances } from './task-instances';
import { findTeams, type Teams } from './teams';

export type Threading = Teams & TaskInstances;

/** The teams, barriers and tasks of OpenMP. */
export const threadingLayer = defineLayer({
  name: 'threading',
  needs: { communication: communicationLayer },
  compute: ({ trace, communication }): Threading => ({
    ...findTeams(trace, communication),
    ...findTaskInstances(trace, communication),
  }),
});
