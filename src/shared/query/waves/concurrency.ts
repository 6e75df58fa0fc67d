import { measureNeeds } from '../../analysis/iterations/measures';
import { nodeConcurrency } from '../../analysis/iterations/node-concurrency';
import { defineQuery } from '../../analysis/layer';

export const concurrency = defineQuery({
  needs: measureNeeds,
  run: (input, { node }: { node?: number }) => nodeConcurrency(input, node),
});
