import { type ReactNode, useLayoutEffect, useRef } from 'react';
import { createPortal } from 'react-dom';
import { waitMetrics } from '../../shared/analysis/waits/metrics';
import type { CallDetails } from '../../shared/query/timeline/details';
import { formatMoment } from '../../shared/scene/axis';
import type { Pointed } from '../../shared/scene/picking';
import { waveSpeed } from '../../shared/scene/waves';
import { formatBytes, formatCount, formatExactBytes, formatSeconds } from '../../shared/text/format';
import { shortNames } from '../../shared/text/short-names';
import { paletteOf, type Theme } from '../../shared/view/palette';
import type { Session } from '../store/session';
import { useAnswer } from '../ui/use-query';
import { traceFacts } from '../ui/use-trace';
import { callOfPixel, clocksOnScreen } from './pointing';

interface Card {
  title: string;
  /** Where the title is a short name. */
  wholeName?: string;
  colour: string;
  place: string;
  facts: [name: string, value: string][];
  note?: string;
}

async function describe(session: Session, pointed: Pointed, theme: Theme, signal: AbortSignal): Promise<Card | null> {
  const { definitions, seconds, secondsAt, locationName, rankNumber } = traceFacts(session);
  const { view, plot, hints, status } = session.store.getState();
  const palette = paletteOf(theme, view.colours, hints?.costliest);
  const duration = (ticks: number) => formatSeconds(seconds(ticks));
  const moment = (time: number) =>
    formatMoment(secondsAt(time), seconds(Math.max(1, (view.range.to - view.range.from) / plot.width)));

  if (pointed.kind === 'wave') {
    const wave = (await session.query('waveMarks', {}, signal))[pointed.wave];
    return {
      title: `Idle wave from rank ${rankNumber(wave.rank)}`,
      colour: palette.wave,
      place: shortNames(definitions.regions)[wave.region] ?? locationName(wave.location),
      facts: [
        ['Delay', duration(wave.amplitude)],
        ['Speed', waveSpeed(wave)],
        ['Reached', formatCount(wave.front.length, 'rank')],
        ['Waiting, all ranks', duration(wave.waiting)],
      ],
    };
  }
  if (pointed.kind === 'message') {
    const message = await session.query('messageDetails', pointed, signal);
    if (!message || message.received === null) return null;
    const isBackwards = message.received < message.sent;
    return {
      title: `Message of ${formatBytes(message.bytes)}`,
      colour: isBackwards ? palette.backwards : palette.message,
      place: `${locationName(message.from)} → ${locationName(message.to ?? message.from)}`,
      facts: [
        ['Sent', moment(message.sent)],
        ['Until received', duration(message.received - message.sent)],
        ['Size', formatExactBytes(message.bytes)],
        ['Tag', String(message.tag)],
      ],
      note: isBackwards
        ? 'Received before it was sent: the clocks disagree.'
        : message.inferred
          ? 'Inferred, not recorded.'
          : undefined,
    };
  }
  const address = await callOfPixel(session, pointed, signal);
  // The waits are left out until the analysis has them, as an amber pixel shows that it does.
  const hasWaits = status.phase === 'ready' || pointed.query === 'waitAtPixel';
  const call =
    address && (await session.query(hasWaits ? 'callDetails' : 'callAt', address, signal, clocksOnScreen(session)));
  if (!address || !call) return null;
  const title = shortNames(definitions.regions)[call.region];
  const region = definitions.regions[call.region];
  const facts: Card['facts'] = [
    ['Start', moment(call.start)],
    ['Duration', duration(call.end - call.start)],
  ];
  if (call.exclusive < call.end - call.start) facts.push(['Exclusive', duration(call.exclusive)]);
  for (const { pattern, ticks } of (call as Partial<CallDetails>).waits?.slice(0, 3) ?? [])
    facts.push([waitMetrics[pattern].label, duration(ticks)]);
  const note = call.unfinished ? 'The call is suspended here, or it never finished.' : undefined;
  return {
    title,
    wholeName: title === region.name ? undefined : region.name,
    colour: palette.region(region),
    place: locationName(address.location),
    facts,
    note,
  };
}

const GAP = 14;

/** `x` and `y` are the pointer's, in the window. */
export function Tooltip({
  session,
  theme,
  pointed,
  x,
  y,
}: {
  session: Session;
  theme: Theme;
  pointed: Pointed;
  x: number;
  y: number;
}): ReactNode {
  const { data: card } = useAnswer(JSON.stringify(pointed), (signal) => describe(session, pointed, theme, signal));
  const element = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    if (!element.current) return;
    const { offsetWidth, offsetHeight, style } = element.current;
    const left = x + GAP + offsetWidth > innerWidth ? x - GAP - offsetWidth : x + GAP;
    const top = y + GAP + offsetHeight > innerHeight ? y - GAP - offsetHeight : y + GAP;
    style.transform = `translate(${Math.round(left)}px, ${Math.round(top)}px)`;
  });
  if (!card) return null;
  return createPortal(
    <div ref={element} className="timeline-tooltip" role="tooltip">
      <strong>
        <i style={{ background: card.colour }} />
        {card.title}
      </strong>
      {card.wholeName && <p className="whole-name muted">{card.wholeName}</p>}
      <p className="muted">{card.place}</p>
      <dl>
        {card.facts.map(([name, value]) => (
          <div key={name}>
            <dt>{name}</dt>
            <dd>{value}</dd>
          </div>
        ))}
      </dl>
      {card.note && <p className="warning">{card.note}</p>}
    </div>,
    document.body,
  );
}
