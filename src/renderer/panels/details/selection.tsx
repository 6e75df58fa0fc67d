import { use } from 'react';
import { useStore } from 'zustand';
import { Guard } from '../../ui/guard';
import { Areas, type PanelProps } from '../panel';
import { CallDetails } from './call-details';
import { MessageDetails } from './message-details';
import { RangeDetails } from './range-details';

export default function Selection({ session }: PanelProps) {
  const selection = useStore(session.store, (state) => state.selection);
  const extras = use(Areas)
    .flatMap((area) => area.details ?? [])
    .map((Extra, key) => ({ Extra, key }));
  if (!selection)
    return (
      <p
        className="nothing-selected muted"
        title="Click a call, a message or a wave, or drag with Shift to measure a range."
      >
        Nothing is selected. Click or Shift+drag the timeline.
      </p>
    );
  const sections = extras.map(({ Extra, key }) => (
    <Guard key={key} waiting={null}>
      <Extra session={session} />
    </Guard>
  ));
  return (
    <div className="scroll">
      {selection.kind === 'call' ? (
        <CallDetails session={session} selection={selection}>
          {sections}
        </CallDetails>
      ) : (
        <>
          {selection.kind === 'message' && <MessageDetails session={session} selection={selection} />}
          {selection.kind === 'range' && <RangeDetails session={session} range={selection.range} />}
          {sections}
        </>
      )}
    </div>
  );
}
