import { iterationReport } from '../../query/waves/iteration-report';
import { defineLayer } from '../layer';

/** The findings and the full report both need it, and it reads the events of a whole node. */
export const iterationSummaryLayer = defineLayer({
  name: 'iterationSummary',
  needs: iterationReport.needs,
  stored: true,
  compute: (input) => iterationReport.run(input, {}),
});
