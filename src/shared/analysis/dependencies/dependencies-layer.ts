import { deviceWorkLayer } from '../devices/device-work-layer';
import { handOffsLayer } from '../devices/hand-offs-layer';
import { defineLayer } from '../layer';
import { communicationLayer } from '../matching/communication-layer';
import { StepPages } from '../step-pages';
import { findBackwardPasses } from './backward-passes';
import { DependencyCollector } from './collector';
import type { Dependencies } from './dependencies';
import { ActivityDependencies, findSyncDependencies } from './devices';
import { findFlows } from './flows';
import { findHandOffs } from './hand-offs';
import { findThreadDependencies } from './threads';

export const dependenciesLayer = defineLayer({
  name: 'dependencies',
  needs: { communication: communicationLayer, deviceWork: deviceWorkLayer, handOffs: handOffsLayer },
  stored: true,
  compute({ trace, communication, deviceWork, handOffs }): Dependencies {
    const { definitions } = trace;
    const found = new DependencyCollector();
    const pages = new StepPages(trace);
    findFlows(communication.records, pages, found);
    for (const process of definitions.processes)
      if (process.locationCount > 1) findThreadDependencies(process, communication.records, pages, found);
    new ActivityDependencies(trace, deviceWork, found).find(communication);
    findSyncDependencies(communication.calls, deviceWork, found);
    findBackwardPasses(trace, found);
    findHandOffs(definitions, communication, handOffs, found);
    return found.finish(definitions.locations.length);
  },
});
