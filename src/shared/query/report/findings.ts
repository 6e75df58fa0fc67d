import { defineQuery } from '../../analysis/layer';
import { findingsLayer } from '../../findings/diagnosis/findings-layer';

export const findings = defineQuery({
  needs: { found: findingsLayer },
  run: ({ found }, _: Record<string, never>) => found,
});
