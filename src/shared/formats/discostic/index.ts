import { NONE } from '../../trace/definitions';
import { withWindow } from '../bytes/byte-window';
import { skipValue } from '../bytes/json';
import { isTraceJson } from '../chrome';
import { FileClock } from '../chrome/clock';
import { Container } from '../chrome/container';
import { TraceEvent } from '../chrome/event';
import { Rows } from '../chrome/rows';
import { baseName, type Format, recogniseByHead, textOf } from '../format';
import { isTime, Kind } from '../sorting/records';
import { type SortedPlan, sortTrace } from '../sorting/sort-trace';
import { sortedReader } from '../sorting/sorted-reader';
import { UnsortedTrace } from '../sorting/unsorted-trace';
import { inferMessages } from './infer-messages';
import { defineRegions, repairRank } from './repair-rank';

const [COMPLETE, FLOW_START, FLOW_END] = [...'Xsf'].map((letter) => letter.charCodeAt(0));

/** The output of the DisCostiC simulator is Chrome JSON, but its events need repair before they mean anything. */
export const discostic: Format<SortedPlan> = {
  name: 'DisCostiC',
  recognise: recogniseByHead((head) => isTraceJson(head) && /"Name:(COMP|SEND|RECV)"/.test(textOf(head))),

  async prepare({ path }, preparation) {
    const unsorted = new UnsortedTrace(discostic.name, preparation);
    const event = new TraceEvent();
    const clock = new FileClock();
    const rows = new Rows(unsorted, event);
    const regions = defineRegions(unsorted);
    const regionsByName = new Map([
      ['Name:COMP', regions.compute],
      ['Name:SEND', regions.send],
      ['Name:RECV', regions.receive],
    ]);

    const add = () => {
      const { phase, window } = event;
      if (phase === COMPLETE) {
        const [time, end] = [clock.startOf(event), clock.endOf(event)];
        if (!(isTime(time) && isTime(end) && end >= time)) return false;
        const name = event.names.texts[event.name] ?? '';
        const region = regionsByName.get(name) ?? unsorted.region(name.replace(/^Name:/, ''));
        unsorted.spool.add(rows.thread(), time, Kind.slice, 0, region, 0, 0, end);
      } else if (phase === FLOW_START || phase === FLOW_END) {
        const time = clock.startOf(event);
        if (!isTime(time) || event.idAt === NONE) return false;
        const id = event.numberAt(event.idAt, skipValue(window.bytes, window.view, event.idAt));
        if (Number.isNaN(id)) return false;
        unsorted.spool.add(rows.thread(), time, phase === FLOW_START ? Kind.flowStart : Kind.flowEnd, 0, 0, 0, 0, id);
      }
      unsorted.events++;
      return true;
    };
    await withWindow(preparation.files, path, preparation.progress, (window) =>
      new Container(window, event, {
        add,
        property: () => {},
        defect: (kind, position) => unsorted.defect(kind, `byte ${position} of ${baseName(path)}`),
      }).read(),
    );

    const tracks = rows.tracks.sort((one, other) => Math.sign(one.process.order - other.process.order));
    for (const { process } of tracks) process.name = process.name.replace('Process', 'Rank');
    const inferred = inferMessages(
      unsorted,
      tracks.map((track) => repairRank(unsorted, track, regions)),
    );
    unsorted.defect('inferredMessage', baseName(path), inferred);
    unsorted.definitions.creator = discostic.name;
    return sortTrace(unsorted, path);
  },

  reader: sortedReader,
};
