import { iterationSummaryLayer } from '../../analysis/iterations/summary-layer';
import { defineQuery } from '../../analysis/layer';

export const iterationReport = defineQuery({
  needs: { summary: iterationSummaryLayer },
  run: ({ summary }, _: Record<string, never>) => summary,
});
