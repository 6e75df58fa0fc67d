import { InputError } from '../../base/input-error';
import { VISITS } from '../../index/profile-metrics';
import { NONE } from '../../trace/definitions';
import { isTar } from '../archive';
import { type Format, isGzip, readHead, recogniseByHead } from '../format';
import { Members, nameInHeader } from './members';
import { exclusiveValues } from './metrics';
import type { CubePlan } from './prepare';

/** A profile has totals by call path and no events. Each location gets its call tree as one walk, like a flame graph. */
export const cube: Format<CubePlan> = {
  name: 'CUBE',
  recognise: recogniseByHead(
    (head) => isTar(head) && /^(anchor\.xml|remapping\.spec|\d+\.(data|index))$/.test(nameInHeader(head)),
  ),

  async prepare({ path }, { files, scratch }) {
    const { prepareProfile } = await import('./prepare');
    const plain = isGzip(readHead(files, path, 2)) ? `${scratch}/profile` : path;
    // If it is cut, its members show that.
    if (plain !== path) for await (const { bytes } of files.stream(path, () => {})) files.append(plain, bytes);
    const file = files.open(plain);
    if (!file) throw new InputError(`${path} cannot be read; copy it again.`);
    try {
      return prepareProfile(path, new Members(file), files);
    } finally {
      file.close();
    }
  },

  reader({ ticksPerSecond }, { parents, regions, columns, time, metrics }) {
    return (location, builder) => {
      const [seconds, ...values] = [time, ...metrics].map((metric) =>
        exclusiveValues(metric, parents, columns[location], columns.length),
      );
      const isUsed = new Uint8Array(parents.length);
      for (let node = parents.length - 1; node >= 0; node--) {
        if (seconds[node] > 0 || values.some((metric) => metric[node] > 0)) isUsed[node] = 1;
        if (isUsed[node] && parents[node] !== NONE) isUsed[parents[node]] = 1;
      }
      const open: number[] = [];
      let now = 0;
      const leaveTo = (parent: number) => {
        for (; open.length > 0 && open.at(-1) !== parent; open.pop()) builder.at(now).leave();
      };
      for (let node = 0; node < parents.length; node++) {
        if (!isUsed[node]) continue;
        leaveTo(parents[node]);
        open.push(node);
        builder.at(now).enter(regions[node]);
        for (const [counter, metric] of values.entries())
          if (counter === VISITS || metric[node] > 0) builder.sample(counter, metric[node]);
        now += Math.round(seconds[node] * ticksPerSecond);
      }
      leaveTo(NONE);
    };
  },
};
