import { useVirtualizer } from '@tanstack/react-virtual';
import { useEffect, useRef } from 'react';
import { useStore } from 'zustand';
import { waitMetrics } from '../../../shared/analysis/waits/metrics';
import type { Why } from '../../../shared/query/causes/why-wait';
import { formatCount, formatSeconds } from '../../../shared/text/format';
import { shortName } from '../../../shared/text/short-names';
import { Name, Section } from '../../ui/controls';
import { Empty } from '../../ui/empty';
import { Keys } from '../../ui/keys';
import { usePalette } from '../../ui/use-palette';
import { type TraceFacts, useTrace } from '../../ui/use-trace';
import type { PanelProps } from '../panel';
import { chainOf, goToStretch } from './trails';
import './why.css';

const LINK_HEIGHT = 44;

function summaryOf({ waits, origin }: Why, { locationName, seconds }: TraceFacts): string {
  const [first, last] = [waits[0], waits[waits.length - 1]];
  const waited = `${locationName(first.location)} waited ${formatSeconds(seconds(first.to - first.from))} in ${first.name}`;
  const passed =
    waits.length > 1 ? ` The delay was passed on through ${formatCount(waits.length - 1, 'other wait')}.` : '';
  if (!origin)
    return `${waited}. The trace shows no function in which ${locationName(last.causeLocation)} spent more time than ${locationName(last.location)}.${passed}`;
  return `${waited}, because ${locationName(origin.location)} spent ${formatSeconds(origin.excess)} longer in ${origin.name} than ${locationName(last.location)} did.${passed}`;
}

function linkOf({ waits, origin }: Why, index: number, { locationName, seconds }: TraceFacts) {
  if (origin && index === waits.length) {
    const { location, name, excess, callers } = origin;
    return {
      place: locationName(location),
      time: `+${formatSeconds(excess)}`,
      detail: [name, ...callers.toReversed()].map(shortName).join(' ‹ '),
    };
  }
  const { location, from, to, pattern, name, causeLocation, inferred } = waits[index];
  return {
    place: locationName(location),
    time: formatSeconds(seconds(to - from)),
    detail: `${waitMetrics[pattern].label} in ${shortName(name)}, for ${locationName(causeLocation)}${inferred ? ' (inferred)' : ''}`,
  };
}

function Chain({ session, why, current }: PanelProps & { why: Why; current: number }) {
  const facts = useTrace(session);
  const palette = usePalette(session);
  const list = useRef<HTMLDivElement>(null);
  const links = useVirtualizer({
    count: why.waits.length + (why.origin ? 1 : 0),
    getScrollElement: () => list.current,
    estimateSize: () => LINK_HEIGHT,
  });
  useEffect(() => links.scrollToIndex(current), [links, current]);
  return (
    <>
      <Section>
        <p className="why-summary">{summaryOf(why, facts)}</p>
        <p className="row muted">
          <Keys keys="," /> to the cause <Keys keys="." /> to the effect <Keys keys="Escape" /> to close
        </p>
      </Section>
      <div className="scroll" ref={list}>
        <ol className="why-chain" aria-label="Chain of causes" style={{ height: links.getTotalSize() }}>
          {links.getVirtualItems().map(({ index, start }) => {
            const { place, time, detail } = linkOf(why, index, facts);
            const waited = index < why.waits.length;
            return (
              <li key={index} style={{ top: start, height: LINK_HEIGHT }}>
                <button type="button" aria-current={index === current} onClick={() => goToStretch(session, index)}>
                  <i
                    className={waited ? undefined : 'origin'}
                    style={waited ? { background: palette.wait } : undefined}
                  />
                  <strong>
                    <Name>{place}</Name>
                  </strong>
                  <span>{time}</span>
                  <small className="muted">
                    <Name>{detail}</Name>
                  </small>
                </button>
              </li>
            );
          })}
        </ol>
      </div>
    </>
  );
}

export default function WhyPanel({ session }: PanelProps) {
  const trail = useStore(session.store, (state) => state.trail);
  const why = chainOf(trail);
  if (trail && why) return <Chain session={session} why={why} current={trail.current} />;
  return (
    <Empty title="No wait is being explained">
      Select a call that waited and press <Keys keys="Y" /> to follow its causes back to the work that started them.
    </Empty>
  );
}
