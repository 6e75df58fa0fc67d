import { findingsLayer } from '../../analysis/findings/findings-layer';
import { defineQuery } from '../../analysis/layer';

export const findings = defineQuery({
  needs: { found: findingsLayer },
  run: ({ found }, _: Record<string, never>) => found,
});
