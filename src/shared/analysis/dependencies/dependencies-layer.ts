import { defineLayer } from '../layer';
import { communicationLayer } from '../matching/communication-layer';
import { StepPages } from '../step-pages';
import type { Dependencies } from './dependencies';
import { linkFlows } from './flows';
import { linkLaunches } from './launches';
import { Links } from './links';
import { linkThreads } from './threads';

export const dependenciesLayer = defineLayer({
  name: 'dependencies',
  needs: { communication: communicationLayer },
  stored: true,
  compute({ trace, communication }): Dependencies {
    const { processes, locations } = trace.definitions;
    const links = new Links();
    const pages = new StepPages(trace);
    const streams = linkFlows(communication, pages, links);
    const ranksWithFlows = new Set([...streams].map((stream) => locations[stream].rank));
    for (const [rank, process] of processes.entries()) {
      if (process.locationCount < 2) continue;
      linkThreads(process, communication.records, pages, links);
      if (!ranksWithFlows.has(rank)) linkLaunches(trace, process, communication, links);
    }
    return links.finish(locations.length);
  },
});
