import type { Report as Analysis } from '../query/report/analyze';
import { facts, figure, type Report } from '../report/report';
import { criticalPathSection } from './critical-path';
import { delayCostsSection } from './delay-costs';
import { deviceSections } from './devices';
import { efficiencySection } from './efficiency';
import { type FindingPictures, findingSections } from './findings';
import { healthSection, traceFacts } from './trace-info';
import { waitsSection } from './waits';
import { wavesSection } from './waves';

/** As SVG. */
export interface Pictures {
  overview: string | null;
  findings: FindingPictures;
}

/** What `analyze` prints and writes as HTML. Health comes before any conclusion. */
export function analysisReport(analysis: Analysis, top: number, pictures?: Pictures): Report {
  const { trace, findings, efficiency, waits, waitDetails, delays, criticalPath, waves, waveSearch } = analysis;
  return [
    {
      blocks: [
        facts(traceFacts(trace)),
        figure(
          pictures?.overview,
          'The main part of the run. Each row is a rank or one of its threads, and time goes from left to right.',
        ),
      ],
    },
    healthSection(trace),
    ...findingSections(findings, pictures?.findings),
    ...deviceSections(analysis, top),
    efficiencySection(efficiency),
    waitsSection(waits, waitDetails),
    delayCostsSection(delays, top),
    criticalPathSection(criticalPath, top),
    wavesSection(waves, waveSearch, analysis.iterations.count, top),
  ];
}
