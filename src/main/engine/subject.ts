import type { Input, Layer, Needs } from '../../shared/analysis/layer';
import type { AnalysisOptions } from '../../shared/analysis/options';
import { inputOf, layerKey } from '../../shared/analysis/runner/layer-input';
import { type LayerFolder, rowFiles } from './row-files';
import { opened, type WholeIndex } from './whole-index';

/** A trace with the layers that a job needs, by name. */
export interface Subject {
  index: WholeIndex;
  options: AnalysisOptions;
  folder: LayerFolder;
  layers: Record<string, unknown>;
}

/** Opens the views that the work needs, once for each thread. A job that stores rows names them after its `digest`. */
export function inputFor<N extends Needs>(
  work: { needs: N; rawTimes?: boolean },
  subject: Subject,
  digest?: string,
): Input<N> {
  const { index, options, folder, layers } = subject;
  const { trace, views } = opened(index);
  const resultOf = (layer: Layer<unknown>) => {
    if (!layer.isView) return layers[layer.name];
    const key = folder.repairs + layerKey(layer, options);
    const view = views.get(key) ?? { result: layer.compute(inputFor(layer, subject), []) };
    views.set(key, view);
    return view.result;
  };
  return inputOf(work, trace, options, rowFiles(folder, digest), resultOf) as Input<N>;
}
